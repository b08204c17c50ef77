import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { bearer, newTenant, url } from "./fixtures.js";

async function connect(t, token) {
  const client = new Client({ name: "test", version: "1" });
  t.after(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit: { headers: bearer(token) } }));
  return client;
}

test("the MCP SDK follows the feed to a record, and every tool keeps to its schema", async (t) => {
  const tenant = await newTenant();
  const client = await connect(t, tenant.ada);
  // From here on, the SDK checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  const staff = await connect(t, tenant.staff);
  await staff.listTools();
  const call = async (name, input) => {
    const result = await (name.startsWith("webhook") ? staff : client).callTool({ name, arguments: input });
    assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
    return result.structuredContent;
  };

  const { next_cursor: after } = await call("events_list", { from_now: true });
  await tenant.operate("PutRecord", { entity: "order", id: "o-1", fields: '{"total":7}', memberId: "ada" });
  const { items } = await call("events_list", { after, types: ["order.*"] });
  const wanted = { entity: "order", ids: items[0].data.object_ids };
  assert.equal((await call("records_get", wanted)).records[0].fields, '{"total":7}');

  const { channelId } = tenant;
  const { message } = await tenant.say("hello");
  // No event matches, so its URL is never called.
  const { webhook } = await tenant.operate("CreateWebhook", { url: "https://hook.invalid", types: ["never.*"] });
  const inputs = {
    "webhook_attempts_list": { id: webhook.id },
    "records_get": wanted,
    "messages_get": { ids: [message.id] },
    "messages_list": { channelId },
    "channel_members_list": { channelId },
  };
  for (const { name } of tools) {
    await call(name, inputs[name] ?? {});
  }
});

test("the MCP SDK is refused a bad token", async (t) => {
  await assert.rejects(connect(t, "nonsense"), { code: 401 });
});
