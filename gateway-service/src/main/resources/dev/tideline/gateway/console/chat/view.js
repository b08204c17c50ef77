// A member's view: what GetState and Subscribe give to this token.

import { coalesced, fill, h } from '../app/dom.js';
import { complain, emptyState } from '../app/widgets.js';
import { keepCurrent } from './connection.js';
import { CustomEmoji } from './emoji.js';
import { openAsMember } from './open-as.js';
import { Room } from './room.js';
import { sidebar } from './sidebar.js';
import { MemberState } from './state.js';

const OPEN_CHANNEL = 'tideline.channel';
const TICK_MS = 1000;
const READ_AFTER_MS = 300;

export function chatView({ api, stage, tenantName, showStatus, fail }) {
  const state = new MemberState();
  const redraw = coalesced(draw);
  const chat = { api, state, redraw, emoji: new CustomEmoji(api), drafts: new Map() };
  const places = sidebar(chat, open);
  const floor = h('div.floor', {}, noChannels());
  const markReadSoon = coalesced(markRead, READ_AFTER_MS);
  let joinable = [];
  let room;

  function noChannels() {
    return emptyState('chat', 'No channels yet', 'One appears here the moment you may see it. To write to someone, pick a member.');
  }

  function open(channelId) {
    sessionStorage.setItem(OPEN_CHANNEL, channelId);
    redraw();
  }

  /** The channel asked for may not have reached the stream yet, and the open one may have been taken away. */
  function chooseRoom() {
    const [first] = [...state.channels.values()].filter(({ dm }) => !dm);
    const channel = state.channels.get(sessionStorage.getItem(OPEN_CHANNEL)) ?? state.channels.get(room?.channelId) ?? first;
    if (channel?.id === room?.channelId) return;
    room = channel && new Room(chat, channel);
    fill(floor, room?.element ?? noChannels());
  }

  function draw() {
    if (!state.myId || api.signal.aborted) return;
    chooseRoom();
    places.draw(room?.channelId, state.optIn ? joinable : []);
    room?.draw();
    markReadSoon();
  }

  function markRead() {
    const { unreadCount, mentionCount } = state.readState(room?.channelId);
    if (!room?.inSight || unreadCount + mentionCount === 0) return;
    // Up to what this tab has shown, not the head. The next tick makes good a failure.
    api.operate('MarkRead', { channelId: room.channelId, seq: state.seq }).catch(() => {});
  }

  function reportPresence() {
    const status = document.hidden ? 'PRESENCE_STATUS_AWAY' : 'PRESENCE_STATUS_ONLINE';
    if (state.myId) api.read('SetPresence', { status }).catch(() => {});
  }

  const loadEmoji = () => chat.emoji.load().then(redraw, complain);
  const loadJoinable = () => state.optIn && api.readAll('ListChannels', 'channels').then((all) => (joinable = all), complain);
  const loadName = () => api.read('GetServerInfo').then(({ name }) => fill(tenantName, name), complain);

  function onSnapshot() {
    room = undefined;
    fill(floor, noChannels());
    fill(stage, state.myId ? h('div.chat', {}, places.element, floor) : openAsMember(chat));
    draw();
    loadEmoji();
    loadJoinable();
  }

  function onEvent(event) {
    const message = event.messageCreated ?? event.messageUpdated ?? event.messageDeleted;
    if (message) room?.offer(message);
    if (event.caughtUp) reportPresence();
    if (event.emojiChanged) loadEmoji();
    if (event.serverUpdated) loadName();
    // No event tells of a channel that the member could join, so the heartbeat stands in for one.
    if (event.channelModeChanged || event.channelDeleted || event.heartbeat) loadJoinable();
    redraw();
  }

  fill(stage, h('p.list-end', {}, 'Loading…'));
  const tick = setInterval(redraw, TICK_MS);
  api.signal.addEventListener('abort', () => clearInterval(tick));
  document.addEventListener('visibilitychange', reportPresence, { signal: api.signal });
  keepCurrent(api, state, { showStatus, onSnapshot, onEvent }).catch(fail);
}
