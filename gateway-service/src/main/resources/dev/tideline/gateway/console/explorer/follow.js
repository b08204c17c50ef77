// Reads the feed: the newest history first, then forwards by long polling.

import { pause, stayConnected } from '../app/reconnect.js';

const PAGE = 200;
const WAIT_SECONDS = 25;
const BETWEEN_POLLS_MS = 150;
/** A page cannot keep up with a bulk import. After this many full pages in a row it jumps to the newest events. */
const MOST_PAGES_BEHIND = 25;

/** `{items, before}`, newest first. `before` continues backwards, and is null at the start of the log. */
export async function readHistory(api, filters, before = '') {
  let items;
  do {
    ({ items, next_cursor: before } = await api.feed({ ...filters, newest_first: true, before, limit: PAGE }));
  } while (!items.length && before);
  return { items, before };
}

/** `onHistory(history, notice)` replaces all that was shown. `onEvents(items)` returns true to have that done again. */
export function followFeed(api, filters, { showStatus, onHistory, onEvents }) {
  let cursor;
  let notice;
  let pagesBehind = 0;

  function startOver(reason) {
    cursor = undefined;
    notice = reason;
    pagesBehind = 0;
  }

  async function start() {
    const head = (await api.feed({ ...filters, from_now: true })).next_cursor;
    const history = await readHistory(api, filters);
    cursor = history.items[0]?.id > head ? history.items[0].id : head;
    onHistory(history, notice);
  }

  async function poll(wait) {
    const page = await api.feed({ ...filters, after: cursor, limit: PAGE, wait });
    if (page.cursor_expired) return startOver('The cursor expired, so the list was read again.');
    cursor = page.next_cursor;
    pagesBehind = page.has_more ? pagesBehind + 1 : 0;
    if (onEvents(page.items)) startOver('Your access changed, so the list was read again.');
    else if (pagesBehind > MOST_PAGES_BEHIND) startOver('Events came faster than this page reads. The chart misses some.');
    else if (!page.has_more) await pause(BETWEEN_POLLS_MS);
  }

  return stayConnected(api.signal, showStatus, async (connected) => {
    // The first poll does not wait, so that a recovery shows at once.
    for (let wait = 0; ; wait = WAIT_SECONDS) {
      await (cursor ? poll(wait) : start());
      connected();
    }
  });
}
