// A channel's messages or a thread's replies, above a composer.

import { fill, h, keyedList } from '../app/dom.js';
import { emptyState } from '../app/widgets.js';
import { composer } from './composer.js';
import { messageRow } from './message.js';
import { Timeline } from './timeline.js';

const SAME_BREATH_MS = 5 * 60_000;
const NEAR_END_PX = 60;

export class Conversation {
  #chat;
  #openThread;
  #composer;
  #newAfterSeq;
  #problem;
  #start = h('div.list-end');
  #showStart = keyedList(this.#start);
  #rows = h('div', { role: 'log' });
  #showRows = keyedList(this.#rows);
  #scroller = h('div.scroller.messages', {}, this.#start, this.#rows);
  #typing = h('div.typing');

  /** `options`: `channelId`, `label`, and either `threadRootId` or `openThread(id)`. */
  constructor(chat, { channelId, threadRootId, label, openThread }) {
    this.#chat = chat;
    this.#openThread = openThread;
    this.timeline = new Timeline(channelId, threadRootId);
    this.#composer = composer(chat, this.timeline, label);
    const { lastReadSeq, unreadCount } = chat.state.readState(channelId);
    this.#newAfterSeq = unreadCount && !threadRootId ? lastReadSeq : Infinity;
    this.element = h('div.conversation', {}, this.#scroller, this.#typing, this.#composer.element);
    this.#load();
  }

  /** Whether the newest message is on the screen. */
  get atEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  }

  /** `lead` is a thread's root, shown above its replies. */
  draw(lead) {
    const { atEnd } = this;
    const { state } = this.#chat;
    const { messages, loaded, hasOlder, channelId, threadRootId } = this.timeline;
    const start = [loaded, hasOlder, !messages.length, this.#problem].join();
    this.#showStart([lead && messageRow(this.#chat, lead, {}), { key: 'start', version: start, render: () => this.#beginning() }].filter(Boolean));
    this.#showRows(this.#messageRows(messages));
    const typists = threadRootId ? [] : state.typists(channelId).map((id) => state.memberName(id));
    fill(this.#typing, typists.length > 0 && [
      h('span.dots', {}, h('i'), h('i'), h('i')),
      `${typists.length > 3 ? 'Several members' : typists.join(', ')} ${typists.length > 1 ? 'are' : 'is'} typing`,
    ]);
    if (atEnd) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #messageRows(messages) {
    const firstNew = messages.find((message) => Number(message.createdSeq) > this.#newAfterSeq);
    return messages.flatMap((message, index) => {
      const previous = message === firstNew ? undefined : messages[index - 1];
      const continues = previous?.authorId === message.authorId && message.createdAtMs - previous.createdAtMs < SAME_BREATH_MS;
      const row = messageRow(this.#chat, message, { continues, openThread: this.#openThread, edit: this.#composer.edit });
      return message === firstNew ? [{ key: 'new', render: () => h('div.new-line', {}, 'New') }, row] : row;
    });
  }

  #beginning() {
    const button = (label) => h('button.button', { onclick: () => this.#load() }, label);
    const { loaded, hasOlder, messages, threadRootId } = this.timeline;
    if (this.#problem) return emptyState('alert', 'The messages could not be read', this.#problem, button('Try again'));
    if (hasOlder) return button('Load earlier messages');
    if (!loaded) return h('p', {}, 'Loading…');
    if (threadRootId) return h('p.divider', {}, messages.length ? 'Replies' : 'No replies yet');
    return messages.length ? h('p.divider', {}, 'The beginning') : emptyState('chat', 'No messages yet', 'Write the first one below.');
  }

  async #load() {
    this.#problem = await this.timeline.loadOlder(this.#chat.api).then(() => undefined, (error) => error.message);
    this.#chat.redraw();
  }
}
