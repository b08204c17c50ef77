// Tideline's public API, as one caller.

const TRANSIENT = ['unavailable', 'deadline_exceeded', 'resource_exhausted', 'internal'];

export class ApiError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }

  static unreachable() {
    return new ApiError({ code: 'unavailable', message: 'The server cannot be reached.' });
  }

  get transient() {
    return TRANSIENT.includes(this.code);
  }
}

export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export class Api {
  #token;

  /** Aborting `signal` ends every call that is under way. */
  constructor(token, signal) {
    this.#token = token;
    this.signal = signal;
  }

  /** The same caller, whose calls also end with `signal`. */
  until(signal) {
    return new Api(this.#token, AbortSignal.any([this.signal, signal]));
  }

  read(method, request = {}) {
    return this.#call(`ServerService/${method}`, request);
  }

  /** Every page of a list, from `pageToken` on. */
  async readAll(method, field, pageToken = '') {
    const items = [];
    do {
      const page = await this.read(method, { pageToken });
      items.push(...(page[field] ?? []));
      pageToken = page.nextPageToken;
    } while (pageToken);
    return items;
  }

  operate(method, request, key = newKey()) {
    return this.#call(`OperationService/${method}`, request, { 'Idempotency-Key': key });
  }

  feed(parameters) {
    return this.json(`/v1/events?${new URLSearchParams(parameters)}`);
  }

  async json(path, options) {
    return this.reaching((await this.fetch(path, options)).json());
  }

  async fetch(path, { headers, ...options } = {}) {
    const authorized = { ...headers, Authorization: `Bearer ${this.#token}` };
    const response = await this.reaching(fetch(path, { ...options, headers: authorized, signal: this.signal }));
    // A proxy's error page is not JSON, and so counts as the server being out of reach.
    if (!response.ok) throw new ApiError(await this.reaching(response.json()));
    return response;
  }

  /** Turns a network failure into an ApiError. */
  async reaching(transfer) {
    try {
      return await transfer;
    } catch {
      this.signal.throwIfAborted();
      throw ApiError.unreachable();
    }
  }

  #call(procedure, request, headers) {
    return this.json(`/tideline.v1.${procedure}`, {
      method: 'POST',
      headers: { ...headers, 'Content-Type': 'application/json' },
      body: JSON.stringify(request),
    });
  }
}
