// Small pieces that both views show.

import { h, icon, styled } from './dom.js';

const TOAST_MS = 6000;
/** The golden angle: however many hues are taken, the next lies far from the last few. */
const HUE_STEP = 137.5;
const hues = { avatar: new Map(), type: new Map() };

export function iconButton(name, label, onclick) {
  return h('button.icon-button', { type: 'button', title: label, 'aria-label': label, onclick }, icon(name));
}

/** Gives a word the same colour wherever it shows on this page. */
function tinted(element, taken, word) {
  if (!taken.has(word)) taken.set(word, (165 + taken.size * HUE_STEP) % 360);
  return styled(element, '--hue', taken.get(word));
}

export function typeLabel(type) {
  return tinted(h('span.type', {}, type), hues.type, type.split('.')[0]);
}

export function avatar(id, name, presence) {
  const initial = [...name][0]?.toUpperCase();
  return tinted(h('span.avatar', { 'data-presence': presence, 'aria-hidden': 'true' }, initial), hues.avatar, id);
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
