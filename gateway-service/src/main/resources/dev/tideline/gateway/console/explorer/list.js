// The events, newest first. New ones wait while the list is paused or scrolled, so that rows stay where they are read.

import { coalesced, fill, h, icon, keyedList } from '../app/dom.js';
import { complain, counted, timeOf, typeLabel } from '../app/widgets.js';

const MOST_LIVE_ROWS = 400;
const COLUMNS = ['Time', 'Type', 'Objects', 'Scope', 'Actor'];

export class EventList {
  #items = [];
  #before = null;
  #waiting = [];
  #waitingCount = 0;
  #paused = false;
  #placeholder;
  #selectedId;
  #options;
  #rows = h('div.event-rows');
  #showRows = keyedList(this.#rows);
  #end = h('div.list-end');
  #older = h('button.button', { onclick: () => this.#loadOlder() }, 'Load older events');
  #newer = h('button.button.primary.newer', { hidden: '', onclick: () => this.#resume() });
  #scroller = h('div.scroller', { onscroll: () => this.#release() }, this.#rows, this.#end);
  #drawSoon = coalesced(() => this.redraw(), 100);
  pauseButton = h('button.button', { onclick: () => (this.#paused ? this.#resume() : this.#setPaused(true)) });

  /** `options`: `scopeName(item)`, `readOlder(before)` and `onSelect(item)`. */
  constructor(options) {
    this.#options = options;
    const heading = h('div.event-heading', {}, COLUMNS.map((name) => h('span', {}, name)));
    this.element = h('section.card.event-list', { 'aria-label': 'Events' }, heading, this.#newer, this.#scroller);
    this.#setPaused(false);
  }

  /** `placeholder` shows while there are no items. */
  reset({ items, before }, placeholder) {
    this.#items = items;
    this.#before = before;
    this.#placeholder = placeholder;
    this.#waiting = [];
    this.#waitingCount = 0;
    this.redraw();
  }

  add(oldestFirst) {
    this.#waiting = [...oldestFirst.toReversed(), ...this.#waiting].slice(0, MOST_LIVE_ROWS + 1);
    this.#waitingCount += oldestFirst.length;
    this.#release();
  }

  select(id) {
    this.#selectedId = id;
    for (const row of this.#rows.children) row.setAttribute('aria-current', row.dataset.id === id);
  }

  #setPaused(paused) {
    this.#paused = paused;
    fill(this.pauseButton, paused ? [icon('play'), 'Resume'] : [icon('pause'), 'Pause']);
  }

  #resume() {
    this.#setPaused(false);
    this.#scroller.scrollTop = 0;
    this.#release();
  }

  #release() {
    if (!this.#waitingCount) return;
    if (!this.#paused && this.#scroller.scrollTop < 1) {
      const all = [...this.#waiting, ...this.#items];
      this.#items = all.slice(0, MOST_LIVE_ROWS);
      if (all.length > MOST_LIVE_ROWS) this.#before = this.#items.at(-1).id;
      this.#waiting = [];
      this.#waitingCount = 0;
    }
    this.#drawSoon();
  }

  async #loadOlder() {
    const from = this.#before;
    const older = await this.#options.readOlder(from).catch(complain);
    if (!older || from !== this.#before) return;
    this.#items = [...this.#items, ...older.items];
    this.#before = older.before;
    this.redraw();
  }

  redraw() {
    this.#showRows(this.#items.map((item) => {
      const scope = this.#options.scopeName(item);
      return { key: item.id, version: scope, render: () => this.#row(item, scope) };
    }));
    this.#newer.hidden = !this.#waitingCount;
    this.#newer.textContent = `Show ${counted(this.#waitingCount, 'new event')}`;
    const end = this.#before ? this.#older : this.#items.length ? 'Nothing older is kept.' : this.#placeholder;
    if (this.#end.firstChild !== end) fill(this.#end, end);
  }

  #row(item, scope) {
    const { object_ids: ids, changed_fields: fields } = item.data;
    const onclick = () => this.#options.onSelect(item);
    return h('button.event', { 'data-id': item.id, 'aria-current': item.id === this.#selectedId, onclick },
      timeOf(item.occurred_at, { second: '2-digit' }),
      h('span', {}, typeLabel(item.type)),
      h('span', {}, h('code', {}, ids.slice(0, 10).join(', ')), h('span.faint', {}, fields.slice(0, 10).join(', '))),
      h('span', {}, scope || h('span.faint', {}, item.scope)),
      h('span', {}, item.actor.id ?? item.actor.kind, h('span.faint.beside', {}, item.door)));
  }
}
