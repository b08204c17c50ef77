// The type, workspace and brand filters, and the names of the scopes that the caller sees.

import { fill, h, icon } from '../app/dom.js';

export class Filters {
  #types = h('input', { type: 'search', placeholder: 'Types, such as order.*', 'aria-label': 'Types', list: 'type-patterns' });
  #patterns = h('datalist', { id: 'type-patterns' });
  #workspace = h('select', { 'aria-label': 'Workspace' });
  #brand = h('select', { 'aria-label': 'Brand' });
  #workspaces = [];
  #brands = [];
  #suggested = new Set();

  constructor(onchange) {
    this.#workspace.addEventListener('change', () => this.#offer());
    this.#types.addEventListener('input', () => this.#types.value || onchange());
    this.element = h('div.filters', { role: 'search', onchange },
      h('label.search', {}, icon('search'), this.#types), this.#patterns, this.#workspace, this.#brand);
    this.#offer();
  }

  /** The feed takes an empty parameter for an absent one. */
  get parameters() {
    return { types: this.#types.value, workspace: this.#workspace.value, brand: this.#brand.value };
  }

  get narrowed() {
    return Object.values(this.parameters).some(Boolean);
  }

  async loadScopes(api) {
    [this.#workspaces, this.#brands] = await Promise.all([
      api.readAll('ListWorkspaces', 'workspaces'),
      api.readAll('ListBrands', 'brands'),
    ]);
    this.#offer();
  }

  scope(id) {
    return this.#brands.find((brand) => brand.id === id) ?? this.#workspaces.find((workspace) => workspace.id === id);
  }

  scopeName(item) {
    const id = item.brand_id ?? item.workspace_id;
    return id ? this.scope(id)?.name ?? id : '';
  }

  suggest(items) {
    for (const pattern of items.flatMap(({ type }) => [`${type.split('.')[0]}.*`, type])) {
      if (!this.#suggested.has(pattern)) this.#patterns.append(h('option', { value: pattern }));
      this.#suggested.add(pattern);
    }
  }

  #offer() {
    offer(this.#workspace, 'All workspaces', this.#workspaces);
    const chosen = this.#workspace.value;
    offer(this.#brand, 'All brands', this.#brands.filter((brand) => !chosen || brand.workspaceId === chosen));
  }
}

function offer(select, everything, scopes) {
  const chosen = select.value;
  fill(select,
    h('option', { value: '' }, everything),
    scopes.map(({ id, name }) => h('option', { value: id, selected: id === chosen }, name ?? id)));
}
