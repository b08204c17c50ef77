// The open channel: its heading, its conversation and perhaps one thread.

import { fill, h, icon } from '../app/dom.js';
import { iconButton } from '../app/widgets.js';
import { Conversation } from './conversation.js';

export function channelIcon(channel) {
  return icon(channel.dm ? 'mention' : channel.private ? 'lock' : 'channel');
}

export class Room {
  #chat;
  #main;
  #thread;
  #heading = h('header.pane-heading');
  #threadPane = h('aside.thread', { 'aria-label': 'Thread', hidden: '' });

  constructor(chat, channel) {
    this.#chat = chat;
    this.channelId = channel.id;
    const label = `Message ${channel.dm ? '' : '#'}${chat.state.channelName(channel)}`;
    this.#main = new Conversation(chat, { channelId: channel.id, label, openThread: (id) => this.#openThread(id) });
    this.element = h('div.room', {}, h('section.channel', {}, this.#heading, this.#main.element), this.#threadPane);
  }

  /** Whether the member has the newest message in front of it. */
  get inSight() {
    return !document.hidden && this.#main.timeline.loaded && this.#main.atEnd;
  }

  offer(message) {
    this.#main.timeline.offer(message);
    this.#thread?.timeline.offer(message);
  }

  draw() {
    const { state } = this.#chat;
    const channel = state.channels.get(this.channelId);
    const roles = (channel.roleIds ?? []).map((id) => state.roles.get(id)?.name).filter(Boolean);
    const audience = channel.dm ? 'Direct' : channel.private && ['Private', roles.join(', ')].filter(Boolean).join(' · ');
    fill(this.#heading,
      channelIcon(channel), h('h2', {}, state.channelName(channel)), audience && h('span.tag', {}, audience), h('span.faint', {}, channel.topic));
    this.#main.draw();
    this.#thread?.draw(this.#main.timeline.find(this.#thread.timeline.threadRootId));
  }

  #openThread(threadRootId) {
    this.#thread = threadRootId && new Conversation(this.#chat, { channelId: this.channelId, threadRootId, label: 'Reply' });
    this.#threadPane.hidden = !this.#thread;
    fill(this.#threadPane, this.#thread && [
      h('header.pane-heading', {}, h('h2', {}, 'Thread'), iconButton('close', 'Close the thread', () => this.#openThread(undefined))),
      this.#thread.element,
    ]);
    this.#chat.redraw();
  }
}
