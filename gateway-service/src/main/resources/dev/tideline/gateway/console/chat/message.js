// One message, with what the member may do to it.

import { h, icon } from '../app/dom.js';
import { avatar, complain, counted, iconButton, timeOf } from '../app/widgets.js';
import { reactionChips, reactionPicker } from './reactions.js';

const MENTION_OR_EMOJI = /(<@[^\s<>]{1,128}>|:[\w+-]{1,64}:)/u;

function richText({ state, emoji }, text) {
  return text.split(MENTION_OR_EMOJI).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith(':') ? emoji.show(part) : h('span.mention', {}, `@${state.memberName(part.slice(2, -1))}`);
  });
}

function actions(chat, message, { openThread, edit }) {
  const { api, state } = chat;
  const mine = message.authorId === state.myId;
  const mayDelete = mine || (state.moderates && !state.channels.get(message.channelId).dm);
  const remove = () =>
    confirm('Delete this message? Its text is erased for everyone.') && api.operate('DeleteMessage', { id: message.id }).catch(complain);
  const pick = () => (bar.querySelector('.picker') ? bar.querySelector('.picker').remove() : bar.prepend(reactionPicker(chat, message)));
  const bar = h('div.actions', {},
    iconButton('react', 'React', pick),
    openThread && iconButton('reply', 'Reply in thread', () => openThread(message.id)),
    mine && edit && iconButton('edit', 'Edit', () => edit(message)),
    mayDelete && iconButton('delete', 'Delete', remove));
  return bar;
}

/** A row for keyedList. `options`: `openThread(id)`, `edit(message)` and `continues`, which hides a repeated author. */
export function messageRow(chat, message, options) {
  const { state, emoji } = chat;
  const author = state.memberName(message.authorId);
  const names = message.mentionIds?.map((id) => state.memberName(id));
  const render = () => {
    const replies = options.openThread && message.replyCount
      && h('button.replies', { onclick: () => options.openThread(message.id) }, icon('chat'), counted(message.replyCount, 'reply', 'replies'));
    return h('article.message', { 'data-continues': options.continues, 'data-mentions-me': message.mentionIds?.includes(state.myId) },
      avatar(message.authorId, author),
      h('header', {}, h('b', {}, author), timeOf(Number(message.createdAtMs))),
      message.deleted
        ? h('p.text.faint', {}, 'This message was deleted.')
        : h('p.text', {}, richText(chat, message.text ?? ''), message.editedAtMs && h('small.faint', {}, ' (edited)')),
      h('footer', {}, reactionChips(chat, message), replies),
      !message.deleted && actions(chat, message, options));
  };
  return { key: message.id, version: [message.seq, author, names, emoji.version, state.moderates, options.continues].join(), render };
}
