// What the tests of the doors share. StockClientsOutsideIT starts the servers and sets the environment.
import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import net from "node:net";

export const { TIDELINE_URL: url, TIDELINE_TLS_URL: tlsUrl, TIDELINE_CERTIFICATE: certificate } = process.env;

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export function tokenFor(tenant, sub, plane) {
  const iat = Math.floor(Date.now() / 1000);
  const signed = [{ alg: "HS256" }, { tenant, sub, plane, iat, exp: iat + 600 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", process.env.TIDELINE_AUTH_SECRET).update(signed).digest("base64url")}`;
}

/** A tenant with one member, ada, and one channel. */
export async function newTenant(server = url) {
  const id = `t-${randomUUID()}`;
  const staff = tokenFor(id, "backend", "staff");
  const ada = tokenFor(id, "ada", "client");
  const operate = async (method, request, token = staff) => {
    const response = await fetch(`${server}/tideline.v1.OperationService/${method}`, {
      method: "POST",
      headers: { ...bearer(token), "content-type": "application/json" },
      body: JSON.stringify(request),
    });
    const answer = await response.json();
    assert.equal(response.status, 200, answer.message);
    return answer;
  };
  await operate("CreateTenant", {});
  await operate("AddMember", { id: "ada", displayName: "Ada" });
  const { channel, seq } = await operate("CreateChannel", { name: "general" });
  const say = (text) => operate("SendMessage", { channelId: channel.id, text }, ada);
  return { id, staff, ada, channelId: channel.id, seq, operate, say };
}

/** A TCP relay to a server, whose connections a test can cut. */
export async function relayTo(server, test) {
  const address = new URL(server);
  const { hostname, port } = address;
  const sockets = new Set();
  const relay = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host: hostname, port, noDelay: true });
    for (const socket of [near, far]) {
      sockets.add(socket.on("error", cut));
    }
    near.pipe(far).pipe(near);
  });
  function cut() {
    sockets.forEach((socket) => socket.destroy());
    sockets.clear();
  }
  await once(relay.listen(0, hostname), "listening");
  test.after(() => {
    relay.close();
    cut();
  });
  address.port = relay.address().port;
  return { url: address.origin, cut };
}

/** The next value of an async iterator that `wanted` accepts. Unlike a loop's `break`, it leaves the iterator open. */
export async function nextThat(iterator, wanted) {
  for (;;) {
    const { value, done } = await iterator.next();
    assert.ok(!done, "the stream ended");
    if (wanted(value)) return value;
  }
}
