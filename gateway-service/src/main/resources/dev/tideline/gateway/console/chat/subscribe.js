// Subscribe over fetch. Connect frames each message as a flag byte, a 32-bit length and the JSON.

import { ApiError } from '../app/api.js';

const HEADER_BYTES = 5;
const END_OF_STREAM = 0x02;
/** More than two heartbeats at their default interval. A connection as silent as this is taken for dead. */
const SILENCE_MS = 60_000;

function envelope(request) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  header.setUint32(1, json.length);
  return new Blob([header, json]);
}

/** Yields the stream's events. It only ever ends by throwing. */
export async function* subscribe(api, request) {
  const response = await api.fetch('/tideline.v1.ServerService/Subscribe', {
    method: 'POST',
    headers: { 'Content-Type': 'application/connect+json' },
    body: envelope(request),
  });
  const reader = response.body.getReader();
  // Cancelling a broken stream only repeats the error that the read has thrown.
  const hangUp = () => reader.cancel().catch(() => {});
  let bytes = new Uint8Array();

  async function take(count) {
    while (bytes.length < count) {
      const watchdog = setTimeout(hangUp, SILENCE_MS);
      const { value, done } = await api.reaching(reader.read()).finally(() => clearTimeout(watchdog));
      if (done) throw ApiError.unreachable();
      const joined = new Uint8Array(bytes.length + value.length);
      joined.set(bytes);
      joined.set(value, bytes.length);
      bytes = joined;
    }
    const taken = new DataView(bytes.buffer, bytes.byteOffset, count);
    bytes = bytes.subarray(count);
    return taken;
  }

  try {
    for (;;) {
      const header = await take(HEADER_BYTES);
      const message = JSON.parse(new TextDecoder().decode(await take(header.getUint32(1))));
      if (header.getUint8(0) & END_OF_STREAM) throw message.error ? new ApiError(message.error) : ApiError.unreachable();
      yield message;
    }
  } finally {
    hangUp();
  }
}
