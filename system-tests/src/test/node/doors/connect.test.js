import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { bearer, newTenant, nextThat, relayTo, tlsUrl, url } from "./fixtures.js";

const descriptors = new Uint8Array(await (await fetch(`${url}/schema.binpb`)).arrayBuffer());
const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptors));

const doors = [
  ["Connect, JSON, HTTP/1.1", createConnectTransport, url, { httpVersion: "1.1", useBinaryFormat: false }],
  ["Connect, binary, HTTP/1.1", createConnectTransport, url, { httpVersion: "1.1" }],
  ["Connect, JSON, h2c", createConnectTransport, url, { httpVersion: "2", useBinaryFormat: false }],
  ["Connect, binary, HTTP/2 over TLS", createConnectTransport, tlsUrl, { httpVersion: "2" }],
  ["gRPC, binary, h2c", createGrpcTransport, url, {}],
  ["gRPC, JSON, h2c", createGrpcTransport, url, { useBinaryFormat: false }],
  ["gRPC, binary, TLS", createGrpcTransport, tlsUrl, {}],
  ["gRPC-Web, binary, HTTP/1.1", createGrpcWebTransport, url, { httpVersion: "1.1" }],
  ["gRPC-Web, JSON, HTTP/2 over TLS", createGrpcWebTransport, tlsUrl, { httpVersion: "2", useBinaryFormat: false }],
];

const failsWith = (code, text) => (error) => {
  assert.equal(Code[error.code], Code[code], error.message);
  assert.match(error.rawMessage, text);
  return true;
};
const isMessage = (event) => event.kind.case === "messageCreated";

for (const [name, createTransport, server, options] of doors) {
  describe(name, () => {
    async function connect(t) {
      const tenant = await newTenant(server);
      const relay = await relayTo(server, t);
      const transport = createTransport({ baseUrl: relay.url, sendCompression: compressionGzip, ...options });
      const client = (service) => createClient(registry.getService(`tideline.v1.${service}`), transport);
      const reads = client("ServerService");
      const asAda = { headers: bearer(tenant.ada) };
      const subscribe = (request, call = asAda) => reads.subscribe(request, call)[Symbol.asyncIterator]();
      return { tenant, relay, operations: client("OperationService"), reads, asAda, subscribe };
    }

    test("calls, with gzip both ways", async (t) => {
      const { tenant, operations, reads, asAda } = await connect(t);
      const text = "tide ≈ ".repeat(5000);
      await operations.sendMessage({ channelId: tenant.channelId, text }, asAda);
      let headers;
      const { messages } = await reads.listMessages(
        { channelId: tenant.channelId },
        { ...asAda, onHeader: (received) => (headers = received) },
      );
      assert.equal(messages[0].text, text);
      assert.equal(headers.get("content-encoding") ?? headers.get("grpc-encoding"), "gzip");
    });

    test("errors before any message", async (t) => {
      const { operations, reads, asAda, subscribe } = await connect(t);
      await assert.rejects(reads.getState({}), failsWith(Code.Unauthenticated, /Bearer token/));
      await assert.rejects(subscribe({}, {}).next(), failsWith(Code.Unauthenticated, /Bearer token/));
      await assert.rejects(subscribe({ changes: ["é 100%"] }).next(), failsWith(Code.InvalidArgument, /'é 100%'/));
      await assert.rejects(operations.createRole({ name: "x" }, asAda), failsWith(Code.PermissionDenied, /admin/));
      await assert.rejects(
        operations.sendMessage({ text: "x".repeat(5 << 20) }, asAda),
        failsWith(Code.ResourceExhausted, /4 MiB/),
      );
    });

    test("a stream comes through a drop, and ends with its error", async (t) => {
      const { tenant, relay, subscribe } = await connect(t);
      const first = subscribe({ afterSeq: BigInt(tenant.seq) });
      await nextThat(first, (event) => event.caughtUp);
      await tenant.say("live");
      const live = await nextThat(first, isMessage);
      assert.equal(live.kind.value.text, "live");

      relay.cut();
      await assert.rejects(nextThat(first, isMessage), ConnectError);
      await tenant.say("missed");
      const second = subscribe({ afterSeq: live.seq });
      assert.equal((await nextThat(second, isMessage)).kind.value.text, "missed");

      await tenant.operate("RemoveMember", { id: "ada" });
      await assert.rejects(nextThat(second, isMessage), failsWith(Code.PermissionDenied, /not a member/));
    });

    test("a replay larger than HTTP/2's window arrives whole", async (t) => {
      const { tenant, subscribe } = await connect(t);
      const events = Array.from({ length: 1000 }, () => ({ type: "order.created", memberId: "ada" }));
      await tenant.operate("Publish", { events });
      const stream = subscribe({ afterSeq: BigInt(tenant.seq), changes: ["order.*"] });
      for (let count = 1; count <= events.length; count++) {
        assert.equal(Number((await nextThat(stream, (event) => event.seq > 0)).seq), Number(tenant.seq) + count);
      }
    });

    // The header alone, as the client's own timer would otherwise end the call first.
    test("the server keeps a deadline", async (t) => {
      const { asAda, subscribe } = await connect(t);
      const stream = subscribe({}, { headers: { ...asAda.headers, "connect-timeout-ms": "50", "grpc-timeout": "50m" } });
      await assert.rejects(nextThat(stream, isMessage), failsWith(Code.DeadlineExceeded, /the deadline passed/));
    });
  });
}
