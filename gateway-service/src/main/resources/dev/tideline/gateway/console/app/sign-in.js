import { h, icon } from './dom.js';

export function signInForm(signIn, problem, token = '') {
  const field = h('input', { id: 'token', type: 'password', placeholder: 'eyJ…', autocomplete: 'off', required: '', autofocus: '' });
  field.value = token;
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(field.value.trim());
  };
  return h('main.sign-in', {},
    h('form.card', { onsubmit },
      h('img', { src: '/console/icon.svg', alt: '', width: 44, height: 44 }),
      h('h1', {}, 'Sign in to Tideline'),
      h('p', {}, 'The console shows what your token may see, and nothing more. The token stays in this tab.'),
      problem && h('div.problem', { role: 'alert' }, icon('alert'), problem),
      h('label', { for: 'token' }, 'Token'),
      field,
      h('button.button.primary', {}, 'Sign in'),
      h('dl.hints', {},
        h('dt', {}, 'A token for the tenant’s backend'),
        h('dd', {}, h('code', {}, './tideline token --tenant demo --staff')),
        h('dt', {}, 'Sample data, live traffic and sign-in links'),
        h('dd', {}, h('code', {}, './tideline demo')))));
}
