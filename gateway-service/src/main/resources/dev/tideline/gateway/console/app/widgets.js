// Small pieces that both views show.

import { h, icon, styled } from './dom.js';

const TOAST_MS = 6000;
const HUES = [20, 55, 95, 150, 190, 230, 265, 305, 345];

export function iconButton(name, label, onclick) {
  return h('button.icon-button', { type: 'button', title: label, 'aria-label': label, onclick }, icon(name));
}

/** Gives the same word the same colour everywhere. */
export function tinted(element, word) {
  const hash = [...word].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  return styled(element, '--hue', HUES[hash % HUES.length]);
}

export function avatar(id, name, presence) {
  const initial = [...name][0]?.toUpperCase();
  return tinted(h('span.avatar', { 'data-presence': presence, 'aria-hidden': 'true' }, initial), id);
}

export function emptyState(iconName, title, ...explanation) {
  return h('div.empty', {}, icon(iconName), h('h3', {}, title), h('p', {}, explanation));
}

/** Shows why something that the user asked for failed. */
export function complain(error) {
  if (error.name === 'AbortError') return;
  const toast = h('div.toast', {}, icon('alert'), error.message);
  document.getElementById('toasts').append(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}

export function timeOf(moment, format) {
  const date = new Date(moment);
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: 'short', day: 'numeric' };
  const text = date.toLocaleString([], { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...day, ...format });
  return h('time', { datetime: date.toISOString(), title: date.toString() }, text);
}

export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}
