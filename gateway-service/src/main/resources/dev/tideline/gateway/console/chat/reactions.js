// A message's reactions, and the picker that adds one.

import { h } from '../app/dom.js';
import { complain } from '../app/widgets.js';

const COMMON = ['👍', '✅', '👀', '🎉', '❤️', '🙏'];

/** A message tells counts, not who reacted. Adding a reaction twice changes nothing, which shows that it was ours. */
async function toggle(api, message, emoji) {
  const request = { messageId: message.id, emoji };
  const added = await api.operate('AddReaction', request);
  if (added.message.seq === message.seq) await api.operate('RemoveReaction', request);
}

function button(selector, { api, emoji: custom }, message, emoji, count) {
  const onclick = () => toggle(api, message, emoji).catch(complain);
  return h(selector, { onclick }, custom.show(emoji), count && h('b', {}, String(count)));
}

export function reactionChips(chat, message) {
  return (message.reactions ?? []).map(({ emoji, count }) => button('button.reaction', chat, message, emoji, count));
}

export function reactionPicker(chat, message) {
  return h('div.picker', {}, [...COMMON, ...chat.emoji.codes].map((emoji) => button('button.icon-button', chat, message, emoji)));
}
