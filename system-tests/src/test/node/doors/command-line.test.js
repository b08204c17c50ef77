import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { certificate, newTenant, nextThat, relayTo, tlsUrl, url } from "./fixtures.js";

const buf = fileURLToPath(new URL("../node_modules/.bin/buf", import.meta.url));
const run = promisify(execFile);

// None is given the protos: each asks the server, by reflection.
const tools = [
  ["grpcurl, h2c", url, (server, method) => ["grpcurl", ["-plaintext"], [new URL(server).host, method]]],
  ["grpcurl, TLS", tlsUrl, (server, method) => ["grpcurl", ["-cacert", certificate], [new URL(server).host, method]]],
  ["buf curl, Connect", url, (server, method) => [buf, ["curl", "--http2-prior-knowledge"], [`${server}/${method}`]]],
  [
    "buf curl, gRPC, TLS",
    tlsUrl,
    (server, method) => [buf, ["curl", "--protocol", "grpc", "--cacert", certificate], [`${server}/${method}`]],
  ],
];

/** Both tools print each message as indented JSON. */
async function* messagesOf(child) {
  let text = "";
  for await (const line of createInterface({ input: child.stdout })) {
    text += line;
    if (line === "}") {
      yield JSON.parse(text);
      text = "";
    }
  }
}

test("grpcurl lists and describes the services", async () => {
  const grpcurl = async (...words) => (await run("grpcurl", ["-plaintext", new URL(url).host, ...words])).stdout;
  assert.equal(await grpcurl("list"), "grpc.health.v1.Health\ntideline.v1.OperationService\ntideline.v1.ServerService\n");
  assert.match(await grpcurl("grpc.health.v1.Health/Check"), /"SERVING"/);
  assert.match(await grpcurl("describe", "tideline.v1.ServerService.Subscribe"), /returns \( stream \.tideline\.v1\.Event \)/);
  await assert.rejects(grpcurl("describe", "tideline.v1.Nothing"), { stderr: /not found/i });
});

for (const [name, server, form] of tools) {
  describe(name, () => {
    function command(at, method, token, request) {
      const [program, flags, target] = form(at, `tideline.v1.${method}`);
      return [program, [...flags, "-H", `Authorization: Bearer ${token}`, "-d", JSON.stringify(request), ...target]];
    }

    test("a call and a refusal", async () => {
      const { ada, channelId } = await newTenant(server);
      const send = (text) => run(...command(server, "OperationService/SendMessage", ada, { channelId, text }));
      assert.equal(JSON.parse((await send("hello")).stdout).message.text, "hello");
      await assert.rejects(send(" "), { stderr: /invalid_?argument/i });
    });

    test("a stream comes through a drop", async (t) => {
      const tenant = await newTenant(server);
      const relay = await relayTo(server, t);
      const subscribe = (afterSeq) => spawn(...command(relay.url, "ServerService/Subscribe", tenant.ada, { afterSeq }));
      const first = subscribe(tenant.seq);
      const events = messagesOf(first);
      await nextThat(events, (event) => event.caughtUp);
      await tenant.say("live");
      const live = await nextThat(events, (event) => event.messageCreated);

      relay.cut();
      assert.notEqual((await once(first, "exit"))[0], 0);
      await tenant.say("missed");
      const missed = await nextThat(messagesOf(subscribe(live.seq)), (event) => event.messageCreated);
      assert.deepEqual([live.messageCreated.text, missed.messageCreated.text], ["live", "missed"]);
    });
  });
}
