import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { EventSource } from "eventsource";
import net from "node:net";
import { bearer, newTenant, nextThat, relayTo, url } from "./fixtures.js";

async function open(t, server, path, token) {
  const { ticket } = await (await fetch(`${server}/v1/stream-ticket`, { method: "POST", headers: bearer(token) })).json();
  const source = new EventSource(`${server}${path}&ticket=${ticket}`);
  t.after(() => source.close());
  const messages = on(source, "message");
  const next = async (wanted) => JSON.parse((await nextThat(messages, ([event]) => wanted(JSON.parse(event.data))))[0].data);
  return { source, next };
}

/** An nginx that has nothing but `proxy_pass`, and its files in a directory of its own. */
async function nginxBefore(server, t) {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const home = await mkdtemp(join(tmpdir(), "tideline-nginx-"));
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  await writeFile(
    join(home, "nginx.conf"),
    `daemon off; pid nginx.pid; events {}
     http { access_log off; ${tempPaths.join(" ")} server { listen ${address}; location / { proxy_pass ${server}; } } }`,
  );
  const nginx = spawn("nginx", ["-p", home, "-c", "nginx.conf", "-e", "stderr"], { stdio: ["ignore", "ignore", "inherit"] });
  t.after(async () => {
    nginx.kill();
    await once(nginx, "exit");
    await rm(home, { recursive: true });
  });
  while (!(await fetch(`http://${address}/readyz`).catch(() => false))) {
    await setTimeout(20, null, { signal: t.signal });
  }
  return `http://${address}`;
}

// Together, because each waits out EventSource's own delay before it reconnects.
describe("the eventsource package", { concurrency: true }, () => {
  for (const [path, idOf] of [
    ["/v1/subscribe?after_seq=0", (event) => event.messageCreated?.id],
    ["/v1/events/stream?from_now=true", (item) => item.type === "message.created" && item.data.object_ids[0]],
  ]) {
    test(`${path} resumes by itself after a drop`, async (t) => {
      const tenant = await newTenant();
      const relay = await relayTo(url, t);
      const { source, next } = await open(t, relay.url, path, tenant.ada);
      await once(source, "open");
      const live = await tenant.say("live");
      assert.equal(idOf(await next(idOf)), live.message.id);

      relay.cut();
      const missed = await tenant.say("missed");
      assert.equal(idOf(await next(idOf)), missed.message.id);
    });

    test(`${path} is not held back by nginx`, async (t) => {
      const tenant = await newTenant();
      const { source, next } = await open(t, await nginxBefore(url, t), path, tenant.ada);
      await once(source, "open");
      const live = await tenant.say("live");
      assert.equal(idOf(await next(idOf)), live.message.id);
    });
  }

  test("an expired cursor is told once, and the source stops", async (t) => {
    const { ada } = await newTenant();
    const { source } = await open(t, url, "/v1/events/stream?after=0000000000000000-000000000001", ada);
    let told = 0;
    source.addEventListener("cursor_expired", () => told++);
    await nextThat(on(source, "error"), () => source.readyState === EventSource.CLOSED);
    assert.equal(told, 1);
  });
});
