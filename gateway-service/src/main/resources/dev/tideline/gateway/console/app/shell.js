// The top bar, and the switch between the views.

import { chatView } from '../chat/view.js';
import { explorerView } from '../explorer/view.js';
import { fill, h, icon } from './dom.js';
import { avatar, emptyState, iconButton } from './widgets.js';

const VIEWS = {
  events: { label: 'Events', run: explorerView },
  chat: { label: 'Chat', run: chatView },
};
const STATUSES = { connecting: 'Connecting', live: 'Live', reconnecting: 'Reconnecting', stopped: 'Not connected' };

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = dark ? 'light' : 'dark';
  localStorage.setItem('tideline.theme', root.dataset.theme);
}

export function shell({ api, server, claims, signOut }) {
  const staff = claims.plane === 'staff';
  const tenantName = h('span.tenant', {}, server.name);
  const status = h('span.status', { role: 'status' });
  const stage = h('main.stage');
  const tabs = Object.entries(VIEWS).map(([name, { label }]) => h('a.tab', { href: `#${name}` }, icon(name), label));
  let view = new AbortController();

  function showStatus(name) {
    status.dataset.status = name;
    if (status.textContent !== STATUSES[name]) status.textContent = STATUSES[name];
  }

  function fail(error) {
    if (['unauthenticated', 'permission_denied'].includes(error.code)) return signOut(`Signed out: ${error.message}`);
    view.abort();
    showStatus('stopped');
    fill(stage, emptyState('alert', 'This view stopped', error.message, h('button.button', { onclick: show }, 'Try again')));
  }

  // A browser allows six connections to an HTTP/1.1 host across all its tabs, so only the shown view holds one.
  function show() {
    const asked = location.hash.slice(1);
    const name = Object.hasOwn(VIEWS, asked) ? asked : staff ? 'events' : 'chat';
    view.abort();
    view = new AbortController();
    tabs.forEach((tab) => tab.setAttribute('aria-current', tab.hash === `#${name}`));
    document.title = `${claims.sub} · Tideline`;
    VIEWS[name].run({ api: api.until(view.signal), stage, staff, tenantName, showStatus, fail });
  }

  addEventListener('hashchange', show, { signal: api.signal });
  show();
  return h('div.shell', {},
    h('header.top-bar', {},
      h('span.logo', {}, h('img', { src: '/console/icon.svg', alt: '', width: 26, height: 26 }), h('b', {}, 'Tideline')),
      tenantName,
      h('nav.tabs', { 'aria-label': 'Views' }, tabs),
      status,
      h('span.identity', { title: `Tenant ${claims.tenant}. The token expires ${new Date(claims.exp * 1000)}.` },
        avatar(claims.sub, claims.sub), h('b', {}, claims.sub), h('span.tag', {}, staff ? 'staff' : 'member')),
      iconButton('theme', 'Switch between light and dark', switchTheme),
      iconButton('sign-out', 'Sign out', () => signOut())),
    stage);
}
