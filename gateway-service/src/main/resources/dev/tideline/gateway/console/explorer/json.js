import { h } from '../app/dom.js';

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;

/** Keeps every number as it was written: a record may hold more digits than JavaScript does. */
export function parseExactly(text) {
  return JSON.parse(text, (_, value, context) => (typeof value === 'number' ? JSON.rawJSON(context.source) : value));
}

export function jsonBlock(value) {
  const parts = JSON.stringify(value, null, 2).split(TOKEN);
  return h('pre.json', {}, parts.map((part, index) => (index % 2 ? h(`span.${kindOf(part)}`, {}, part) : part)));
}

function kindOf(token) {
  if (token.endsWith(':')) return 'key';
  return token.startsWith('"') ? 'string' : 'literal';
}
