// The channels and DMs that the member sees, with their badges, and the other members.

import { h, icon, keyedList } from '../app/dom.js';
import { avatar, complain, counted, iconButton } from '../app/widgets.js';
import { channelIcon } from './room.js';

const MOST_MEMBERS = 100;
const PRESENCES = ['online', 'away', 'offline'];

const byName = (nameOf) => (a, b) => nameOf(a).localeCompare(nameOf(b));
const capped = (count) => (count > 99 ? '99+' : String(count));
const heading = (title, ...controls) => ({ key: `heading ${title}`, render: () => h('h2', {}, title, controls) });

/** Returns the element, and `draw(openId, joinable)`. */
export function sidebar({ api, state }, open) {
  const element = h('nav.sidebar.scroller', { 'aria-label': 'Channels and members' });
  const show = keyedList(element);
  const markAll = iconButton('read', 'Mark everything read', () => api.operate('MarkRead', {}).catch(complain));

  function channelRow(channel, openId) {
    const name = state.channelName(channel);
    const { unreadCount, mentionCount } = state.readState(channel.id);
    const current = channel.id === openId;
    const render = () => h('button.place', { 'aria-current': current, 'data-unread': unreadCount + mentionCount > 0, onclick: () => open(channel.id) },
      channelIcon(channel),
      h('span.name', {}, name),
      mentionCount > 0 && h('span.badge.mentions', { title: counted(mentionCount, 'mention') }, channel.dm ? '' : '@', capped(mentionCount)),
      unreadCount > 0 && !channel.dm && h('span.badge', { title: counted(unreadCount, 'unread message') }, capped(unreadCount)));
    return { key: channel.id, version: [name, channel.private, unreadCount, mentionCount, current].join(), render };
  }

  function joinRow({ id, name }) {
    const onclick = () => api.operate('JoinChannel', { channelId: id }).then(() => open(id), complain);
    const render = () => h('button.place', { onclick }, icon('channel'), h('span.name', {}, name), h('span.tag', {}, 'Join'));
    return { key: `join ${id}`, version: name, render };
  }

  function memberRow(id) {
    const name = state.memberName(id);
    const presence = state.presence(id);
    const onclick = () => api.operate('OpenDm', { memberIds: [id] }).then(({ channel }) => open(channel.id), complain);
    const render = () => h('button.place.person', { title: `Message @${id}`, onclick },
      avatar(id, name, presence), h('span.name', {}, name), h('small.faint', {}, presence));
    return { key: `member ${id}`, version: [name, presence].join(), render };
  }

  function draw(openId, joinable) {
    const channels = [...state.channels.values()].sort(byName((channel) => state.channelName(channel)));
    const rows = (dm) => channels.filter((channel) => Boolean(channel.dm) === dm).map((channel) => channelRow(channel, openId));
    const section = (title, content) => (content.length ? [heading(title), ...content] : []);
    const present = (id) => PRESENCES.indexOf(state.presence(id));
    const members = [...state.members.keys()].filter((id) => id !== state.myId).sort((a, b) => present(a) - present(b));
    show([
      heading('Channels', markAll),
      ...rows(false),
      ...joinable.filter(({ id }) => !state.channels.has(id)).map(joinRow),
      ...section('Direct messages', rows(true)),
      ...section('Members', members.slice(0, MOST_MEMBERS).map(memberRow)),
    ]);
  }

  return { element, draw };
}
