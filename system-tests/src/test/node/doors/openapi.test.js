import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { bearer, tokenFor, url } from "./fixtures.js";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const validator = new Validator();
const verdict = await validator.validate(await (await fetch(`${url}/openapi.json`)).json());

test("openapi.json is valid OpenAPI 3.1", () => {
  assert.deepEqual(verdict, { valid: true });
  assert.equal(validator.version, "3.1");
});

test("schema.json's types are valid JSON Schema, and its references resolve", async () => {
  const { calls, $defs } = await (await fetch(`${url}/schema.json`)).json();
  const anyOf = calls.flatMap((call) => [call.input, call.output]);
  assert.doesNotThrow(() => addFormats(new Ajv({ validateFormats: false })).compile({ $defs, anyOf }));
});

test("real requests and responses match openapi.json", async () => {
  const isMap = (schema) => typeof schema.additionalProperties === "object";
  // The document leaves room for new fields. Closed here, so that one which it lacks is noticed.
  const { paths } = JSON.parse(JSON.stringify(validator.resolveRefs()), (key, value) =>
    value?.type === "object" && !isMap(value) ? { ...value, additionalProperties: false } : value,
  );
  const ajv = addFormats(new Ajv()).addFormat("int64", true);
  const check = (schema, value) => assert.ok(ajv.validate(schema, value), `${ajv.errorsText()}: ${JSON.stringify(value)}`);
  const operations = new Map(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [operation.operationId, { path, method, ...operation }]),
    ),
  );
  const headers = { ...bearer(tokenFor(`t-${randomUUID()}`, "ada", "staff")), "content-type": "application/json" };
  const uncalled = new Set(operations.keys());

  async function call(name, request = {}, status = 200) {
    const { path, method, requestBody, responses } = operations.get(name);
    uncalled.delete(name);
    if (requestBody) check(requestBody.content["application/json"].schema, request);
    const response = await (requestBody
      ? fetch(url + path, { method, headers, body: JSON.stringify(request) })
      : fetch(`${url}${path}?${new URLSearchParams(request)}`, { method, headers }));
    const { schema } = (responses[response.status] ?? responses.default).content[response.headers.get("content-type")];
    if (schema.contentSchema) return checkReplay(response, schema.contentSchema);
    const answer = await response.json();
    assert.equal(response.status, status, `${name}: ${answer.message}`);
    check(schema, answer);
    return answer;
  }

  async function checkReplay(response, schema) {
    let text = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (/"(caughtUp|caught_up)":true/.test(text)) break;
    }
    const events = [...text.matchAll(/\n\nid: .*\ndata: (.*)\n/g)].map(([, json]) => JSON.parse(json));
    assert.ok(events.length > 4);
    events.forEach((event) => check(schema, event));
  }

  const [workspaceId, brandId] = [randomUUID(), randomUUID()];
  await call("CreateTenant", { name: "Acme" });
  const { role } = await call("CreateRole", { name: "crew" });
  await call("AddMember", { id: "ada", displayName: "Ada", permission: "PERMISSION_ADMIN", roleIds: [role.id] });
  await call("PutWorkspace", { id: workspaceId, name: "Shops" });
  await call("PutBrand", { id: brandId, name: "Tea", workspaceId });
  await call("Grant", { memberId: "ada", brandId, write: true });
  await call("Publish", { events: [{ type: "order.created", brandId, objectIds: ["o-1"], actor: { kind: "system" } }] });
  await call("PutRecord", { entity: "order", id: "o-1", fields: "{}", brandId, expectedVersion: "0" });
  await call("AddEmoji", { name: "dot", image: PNG });
  const channelId = (await call("CreateChannel", { name: "general" })).channel.id;
  const { message } = await call("SendMessage", { channelId, text: "<@ada>" });
  await call("AddReaction", { messageId: message.id, emoji: "dot" });
  await call("MarkRead", { channelId });
  // No event matches, so its URL is never called.
  const { webhook } = await call("CreateWebhook", { url: "https://hook.invalid", types: ["never.*"], headers: { a: "b" } });

  await call("ListMessages", { channelId });
  await call("ListMessages", { channelId: "none" }, 404);
  await call("ListChannelMembers", { channelId });
  await call("GetMessages", { ids: [message.id] });
  await call("GetRecords", { entity: "order", ids: ["o-1"] });
  await call("IssueToken", { memberId: "ada" });
  await call("ListWebhookAttempts", { id: webhook.id });
  await call("events.list", { after: "0000000000000000-000000000001" });
  await call("events.subscribe", { changes: "*" });
  for (const name of ["events.list", "events.stream", "tickets.create", "emoji.list"]) {
    await call(name);
  }
  for (const name of [...uncalled].filter((each) => /^(Get|List)/.test(each))) {
    await call(name);
  }
});
