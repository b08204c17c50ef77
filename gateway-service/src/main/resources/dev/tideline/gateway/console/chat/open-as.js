// What staff get in place of a chat: they are no member, but may issue a token for one.

import { h } from '../app/dom.js';
import { avatar, complain, emptyState } from '../app/widgets.js';

const MOST_MEMBERS = 24;

export function openAsMember({ api, state }) {
  async function open(memberId) {
    const { token } = await api.read('IssueToken', { memberId });
    window.open(`/console#token=${token}`, '_blank', 'noopener');
  }
  const buttons = [...state.members.keys()].slice(0, MOST_MEMBERS).map((id) =>
    h('button.button', { onclick: () => open(id).catch(complain) }, avatar(id, state.memberName(id)), state.memberName(id)));
  const next = buttons.length ? 'Open the console as one of them in a new tab.' : 'This tenant has none yet: AddMember makes one.';
  return emptyState('lock', 'Staff see no channel traffic', `Messages reach only members. ${next}`, h('span.choices', {}, buttons));
}
