// Writes a message, or rewrites one.

import { newKey } from '../app/api.js';
import { h, icon } from '../app/dom.js';
import { complain, iconButton } from '../app/widgets.js';

const TYPING_EVERY_MS = 3000;

/** `@id` becomes a mention where the id is a member's. */
function withMentions(text, members) {
  return text.replace(/(?<=^|\s)@([^\s<>]+?)(?=[.,:;!?)]*(?:\s|$))/g, (written, id) => (members.has(id) ? `<@${id}>` : written));
}

export function composer({ api, state, drafts }, { channelId, threadRootId }, label) {
  const draftKey = threadRootId ?? channelId;
  // Sending the same text again after a failure keeps the key, so it cannot arrive twice.
  let key = newKey();
  let editedId;
  let typedAt = 0;
  const field = h('textarea', { rows: 1, placeholder: label, 'aria-label': label, oninput, onkeydown });
  const editing = h('div.editing', { hidden: '' }, icon('edit'), 'Editing a message', iconButton('close', 'Stop editing', () => edit(null)));
  field.value = drafts.get(draftKey) ?? '';

  function edit(message) {
    editedId = message?.id;
    editing.hidden = !message;
    field.value = message?.text ?? drafts.get(draftKey) ?? '';
    key = newKey();
    field.focus();
  }

  function oninput() {
    key = newKey();
    if (editedId) return;
    drafts.set(draftKey, field.value);
    if (Date.now() - typedAt < TYPING_EVERY_MS) return;
    typedAt = Date.now();
    // Nobody needs to hear that a typing hint was lost.
    api.read('SendTyping', { channelId }).catch(() => {});
  }

  function onkeydown(event) {
    if (event.key === 'Escape' && editedId) edit(null);
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
  }

  async function send(event) {
    event.preventDefault();
    const text = withMentions(field.value, state.members);
    if (!text.trim() || field.readOnly) return;
    field.readOnly = true;
    try {
      if (editedId) await api.operate('EditMessage', { id: editedId, text }, key);
      else await api.operate('SendMessage', { channelId, threadRootId, text }, key);
      if (!editedId) drafts.delete(draftKey);
      typedAt = 0;
      edit(null);
    } catch (error) {
      complain(error);
    }
    field.readOnly = false;
  }

  const sendButton = h('button.button.primary', { title: 'Send', 'aria-label': 'Send' }, icon('send'));
  return { element: h('form.composer', { onsubmit: send }, editing, field, sendButton), edit };
}
