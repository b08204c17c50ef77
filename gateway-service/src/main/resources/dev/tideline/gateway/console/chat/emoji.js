// The tenant's custom emoji. Their images need the bearer token, which an <img> cannot send.

import { h } from '../app/dom.js';

export class CustomEmoji {
  #api;
  #urls = new Map();
  #blobs = new Map();
  version = 0;

  constructor(api) {
    this.#api = api;
    api.signal.addEventListener('abort', () => this.#blobs.forEach((blob) => blob.then(URL.revokeObjectURL, () => {})));
  }

  async load() {
    const { items } = await this.#api.json('/emoji');
    this.#urls = new Map(items.map(({ name, url }) => [`:${name}:`, url]));
    this.version++;
  }

  get codes() {
    return [...this.#urls.keys()];
  }

  /** An image for a known `:name:`, and otherwise the text itself. */
  show(text) {
    const url = this.#urls.get(text);
    if (!url) return text;
    if (!this.#blobs.has(url)) {
      this.#blobs.set(url, this.#api.fetch(url).then((response) => response.blob()).then(URL.createObjectURL));
    }
    const image = h('img.emoji', { alt: text, title: text });
    this.#blobs.get(url).then((source) => (image.src = source), () => this.#blobs.delete(url));
    return image;
  }
}
