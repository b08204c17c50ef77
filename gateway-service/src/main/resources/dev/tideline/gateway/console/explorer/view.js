// The event explorer: the caller's feed, live.

import { coalesced, fill, h } from '../app/dom.js';
import { complain, emptyState } from '../app/widgets.js';
import { RateChart } from './chart.js';
import { eventDetail } from './detail.js';
import { Filters } from './filters.js';
import { followFeed, readHistory } from './follow.js';
import { EventList } from './list.js';

const NO_EVENTS = { items: [], before: null };
const ACCESS_TYPES = /^access\.(granted|revoked)$/;
const SCOPE_TYPES = /^(workspace|brand)\.(created|updated|deleted)$/;

export function explorerView({ api, stage, staff, showStatus, fail }) {
  const filters = new Filters(follow);
  const chart = new RateChart(api.signal);
  const notice = h('span.notice', { role: 'status' });
  const side = h('div.side');
  let following = new AbortController();
  let readOlder;
  const list = new EventList({ scopeName: (item) => filters.scopeName(item), readOlder: (before) => readOlder(before), onSelect: select });
  const loadScopes = () => filters.loadScopes(api).then(() => list.redraw(), complain);
  const loadScopesSoon = coalesced(loadScopes, 200);

  function select(item) {
    list.select(item?.id);
    fill(side, item && eventDetail(api, item, filters.scopeName(item), () => select(null)));
  }

  function onHistory(history, reason = '') {
    notice.textContent = reason;
    select(null);
    chart.reset(history);
    filters.suggest(history.items);
    list.reset(history, filters.narrowed
      ? emptyState('search', 'No event matches', 'Widen the filters, or wait: a new match appears here at once.')
      : emptyState('events', 'No events yet', 'Whatever this token may see appears here as it happens.'));
  }

  function onEvents(items) {
    chart.add(items.length);
    filters.suggest(items);
    list.add(items);
    // A grant opens a scope's history too. Staff see everyone's grants, and gain nothing by them.
    const accessChanged = !staff && items.some(({ type }) => ACCESS_TYPES.test(type));
    if (accessChanged || items.some(({ type }) => SCOPE_TYPES.test(type))) loadScopesSoon();
    return accessChanged;
  }

  function follow() {
    following.abort();
    following = new AbortController();
    const scoped = api.until(following.signal);
    const { parameters } = filters;
    readOlder = (before) => readHistory(scoped, parameters, before);
    followFeed(scoped, parameters, { showStatus, onHistory, onEvents }).catch((error) => {
      if (!filters.narrowed || !['invalid_argument', 'not_found'].includes(error.code)) return fail(error);
      showStatus('stopped');
      chart.reset(NO_EVENTS);
      list.reset(NO_EVENTS, emptyState('alert', 'The feed refused this filter', error.message));
    });
  }

  list.reset(NO_EVENTS, 'Loading…');
  fill(stage, h('div.explorer', {},
    chart.element,
    h('div.toolbar', {}, filters.element, notice, list.pauseButton),
    h('div.panes', {}, list.element, side)));
  addEventListener('keydown', (event) => event.key === 'Escape' && select(null), { signal: api.signal });
  loadScopes();
  follow();
}
