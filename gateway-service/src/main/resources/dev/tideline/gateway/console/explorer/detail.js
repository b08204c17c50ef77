// One event, and what it points at. The feed carries only ids, so the values are read now, with the caller's access.

import { fill, h } from '../app/dom.js';
import { iconButton, typeLabel } from '../app/widgets.js';
import { jsonBlock, parseExactly } from './json.js';

const MOST_OBJECTS = 20;

const fromState = (field, key = 'id') => async (api, ids) =>
  (await api.read('GetState'))[field]?.filter((object) => ids.includes(object[key]));
const fromList = (method, field) => async (api, ids) =>
  (await api.readAll(method, field)).filter(({ id }) => ids.includes(id));

/** For Tideline's own types: a pattern, a heading, and how to read the objects. */
const READERS = [
  [/^message\.(created|updated|deleted)$/, 'Message', async (api, ids) => (await api.read('GetMessages', { ids })).messages],
  [/^member\.(joined|updated|left)$/, 'Member', async (api, ids) => (await api.read('ListMembers', { ids })).members],
  [/^channel\.(created|updated|deleted)$/, 'Channel', fromState('channels')],
  [/^read_state\.updated$/, 'Read state', fromState('readStates', 'channelId')],
  [/^role\.(updated|deleted)$/, 'Role', fromState('roles')],
  [/^workspace\.(created|updated|deleted)$/, 'Workspace', fromList('ListWorkspaces', 'workspaces')],
  [/^brand\.(created|updated|deleted)$/, 'Brand', fromList('ListBrands', 'brands')],
  [/^(server\.updated|tenant\.created)$/, 'Tenant', async (api) => [await api.read('GetServerInfo')]],
];

async function objectsOf(api, item) {
  const ids = item.data.object_ids.filter(Boolean).slice(0, MOST_OBJECTS);
  if (!ids.length) return [];
  const [, heading, read] = READERS.find(([pattern]) => pattern.test(item.type)) ?? [];
  if (read) return ((await read(api, ids)) ?? []).map((object) => [h('h3', {}, heading), jsonBlock(object)]);
  const { records = [] } = await api.read('GetRecords', { entity: item.type.replace(/\.\w+$/, ''), ids });
  return records.map((record) => [
    h('h3', {}, `Record ${record.id}`, h('span.tag', {}, `now at version ${record.version}`)),
    jsonBlock(parseExactly(record.fields)),
  ]);
}

export function eventDetail(api, item, scopeName, close) {
  const objects = h('section.objects', {}, h('p.note', {}, 'Reading…'));
  const nothing = h('p.note', {}, 'No record stands behind this event, or none that you may still see.');
  objectsOf(api, item).then(
    (found) => fill(objects, found.length ? found : nothing),
    (error) => fill(objects, h('p.problem', {}, error.message)));
  const facts = {
    Occurred: new Date(item.occurred_at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' }),
    Actor: [item.actor.id, `(${item.actor.kind})`, item.actor.client && `through ${item.actor.client}`].filter(Boolean).join(' '),
    Operation: item.operation,
    Scope: scopeName ? `${scopeName} (${item.scope})` : item.scope,
    Changed: item.data.changed_fields.join(', '),
  };
  return h('aside.card.detail', { 'aria-label': 'Event' },
    h('header', {}, typeLabel(item.type), iconButton('close', 'Close', close)),
    h('div.scroller', {},
      h('dl.facts', {}, Object.entries(facts).map(([name, fact]) => fact && [h('dt', {}, name), h('dd', {}, fact)])),
      objects,
      h('h3', {}, 'Feed item'),
      jsonBlock(item)));
}
