// How many events matched the filters in the last two minutes.

import { h, styled } from '../app/dom.js';
import { counted } from '../app/widgets.js';

const BARS = 60;
const BAR_MS = 2000;
const RATE_BARS = 5;

export class RateChart {
  #counts = new Map();
  /** Bars before the history that was read are left blank, not shown as zero. */
  #knownFromMs = 0;
  #bars = Array.from({ length: BARS }, () => h('span.bar'));
  #rate = h('b');
  #total = h('b');
  #peak = h('span.peak');

  constructor(signal) {
    this.element = h('section.card.chart', { 'aria-label': 'Event rate' },
      h('div.figure', {}, this.#rate, 'events a second'),
      h('div.figure', {}, this.#total, 'seen in 2 minutes'),
      h('div.plot', {},
        h('div.bars', { 'aria-hidden': 'true' }, this.#bars),
        h('div.axis', {}, h('span', {}, '2 min ago'), this.#peak, h('span', {}, 'now'))));
    const timer = setInterval(() => this.#draw(), BAR_MS / 4);
    signal.addEventListener('abort', () => clearInterval(timer));
    this.#draw();
  }

  /** History has only `occurred_at` to go by. */
  reset({ items, before }) {
    this.#counts.clear();
    this.#knownFromMs = before ? Math.min(Date.parse(items.at(-1).occurred_at), Date.now()) : 0;
    items.forEach((item) => this.#count(Math.min(Date.parse(item.occurred_at), Date.now()), 1));
    this.#draw();
  }

  /** Live events count when they arrive, because a publisher may date them as it likes. */
  add(count) {
    this.#count(Date.now(), count);
  }

  #count(atMs, count) {
    const slot = Math.floor(atMs / BAR_MS);
    this.#counts.set(slot, (this.#counts.get(slot) ?? 0) + count);
  }

  #draw() {
    const now = Date.now();
    const first = Math.floor(now / BAR_MS) - BARS + 1;
    for (const slot of this.#counts.keys()) if (slot < first) this.#counts.delete(slot);
    const counts = this.#bars.map((_, index) => this.#counts.get(first + index) ?? 0);
    const peak = Math.max(...counts);
    this.#bars.forEach((bar, index) => {
      styled(bar, '--share', counts[index] / Math.max(peak, 1)).title = counted(counts[index], 'event');
      bar.toggleAttribute('data-unknown', (first + index + 1) * BAR_MS < this.#knownFromMs);
    });
    const recentMs = (RATE_BARS - 1) * BAR_MS + (now % BAR_MS);
    this.#rate.textContent = perSecond(sum(counts.slice(-RATE_BARS)), recentMs);
    this.#total.textContent = sum(counts).toLocaleString();
    this.#peak.textContent = peak ? `peak ${perSecond(peak, BAR_MS)} a second` : '';
  }
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function perSecond(count, ms) {
  const rate = (count * 1000) / ms;
  const digits = rate < 100 ? 1 : 0;
  return rate.toLocaleString([], { minimumFractionDigits: digits, maximumFractionDigits: digits });
}
