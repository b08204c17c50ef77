// The npm package standardwebhooks against real deliveries. Both receivers are started here, on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import test from "node:test";
import { Webhook } from "standardwebhooks";
import { certificate, newTenant, tlsUrl } from "./fixtures.js";

const paid = (...ids) => ({ events: ids.map((id) => ({ type: "order.paid", objectIds: [id] })) });

test("a delivery over TLS verifies with the new secret and the old, and with no other", async (t) => {
  const { operate } = await newTenant(tlsUrl);
  const receiver = https.createServer({ cert: readFileSync(certificate), key: readFileSync(process.env.TIDELINE_PRIVATE_KEY) });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const { webhook, secret } = await operate("CreateWebhook", { url: `https://127.0.0.1:${receiver.address().port}`, types: ["order.*"] });
  t.after(async () => {
    await operate("DeleteWebhook", { id: webhook.id });
    receiver.close().closeAllConnections();
  });
  const rotated = await operate("RotateWebhookSecret", { id: webhook.id });

  const arrival = once(receiver, "request");
  await operate("Publish", paid("zoë 🌊"));
  const [request, response] = await arrival;
  const body = await text(request);
  response.end();

  for (const live of [secret, rotated.secret]) {
    assert.deepEqual(new Webhook(live).verify(body, request.headers).items[0].data.object_ids, ["zoë 🌊"]);
  }
  assert.throws(() => new Webhook(`whsec_${"A".repeat(44)}`).verify(body, request.headers), /signature/);
});

test("the guide's receiver prints each event once, and refuses what is not signed", async (t) => {
  const { operate } = await newTenant(tlsUrl);
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  const url = `http://127.0.0.1:${port}`;
  const { webhook, secret } = await operate("CreateWebhook", { url, types: ["order.*"] });
  await once(probe.close(), "close");

  const [, source] = /```js\n(.*?)```/s.exec(readFileSync(new URL("../../../../../docs/webhooks.md", import.meta.url), "utf8"));
  const receiver = spawn(process.execPath, ["--input-type=module", "-e", source.replaceAll("3000", port)], {
    cwd: new URL(".", import.meta.url),
    env: { WEBHOOK_SECRET: secret },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(async () => {
    await operate("DeleteWebhook", { id: webhook.id });
    receiver.kill();
  });
  const lines = createInterface(receiver.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  assert.match(await nextLine(), /^listening/);

  await operate("Publish", paid("o-1"));
  assert.equal(await nextLine(), "order.paid o-1");
  await operate("SeekWebhook", { id: webhook.id, after: webhook.cursor });
  await operate("Publish", paid("o-2"));
  assert.equal(await nextLine(), "order.paid o-2");
  assert.equal((await fetch(url, { method: "POST", body: '{"items":[]}' })).status, 401);
});
