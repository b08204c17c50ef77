// Decides between the sign-in form and the console, and keeps the token for this tab only.

import { Api } from './api.js';
import { fill } from './dom.js';
import { shell } from './shell.js';
import { signInForm } from './sign-in.js';

const TOKEN = 'tideline.token';
const app = document.getElementById('app');
let session = new AbortController();

function restart() {
  session.abort();
  session = new AbortController();
  document.title = 'Tideline';
  return session.signal;
}

function signOut(problem) {
  restart();
  sessionStorage.removeItem(TOKEN);
  fill(app, signInForm(signIn, problem));
}

/** For display only. The server has accepted the token by now, and decides what it may do. */
function claimsOf(token) {
  const bytes = atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/'));
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
}

async function signIn(token) {
  if (!/^[\w.-]+$/.test(token)) return signOut('That is not a token: a JWT is three parts joined by dots.');
  const api = new Api(token, restart());
  sessionStorage.setItem(TOKEN, token);
  try {
    const server = await api.read('GetServerInfo');
    fill(app, shell({ api, server, claims: claimsOf(token), signOut }));
  } catch (error) {
    if (api.signal.aborted) return;
    if (error.transient) fill(app, signInForm(signIn, error.message, token));
    else signOut(`Could not sign in: ${error.message}`);
  }
}

function takeLinkedToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) history.replaceState(null, '', location.pathname);
  return token;
}

// A link pasted into an open tab changes only the fragment.
addEventListener('hashchange', () => {
  const token = takeLinkedToken();
  if (token) signIn(token);
});

document.documentElement.dataset.theme = localStorage.getItem('tideline.theme') ?? '';
const token = takeLinkedToken() ?? sessionStorage.getItem(TOKEN);
if (token) signIn(token);
else signOut();
