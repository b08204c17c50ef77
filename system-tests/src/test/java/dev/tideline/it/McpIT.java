package dev.tideline.it;

import static dev.tideline.it.PlainCaller.json;
import static dev.tideline.it.PlainCaller.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class McpIT {
    private final PlainCaller staff = PlainCaller.staffOfNewTenant(TestServer.shared());
    private final PlainCaller ada = staff.addMember("ada");

    @Test
    void everyToolOnlyReads() {
        JsonNode tools = ask(ada, "tools/list", "{}").at("/result/tools");
        assertThat(tools)
                .extracting(tool -> tool.get("name").asString())
                .contains("events_list", "events_read", "records_get", "records_list", "state_get")
                .allMatch(name -> name.matches("[a-z_]+_(get|list|read)"));
        assertThat(tools).allMatch(tool -> tool.at("/annotations/readOnlyHint").asBoolean());
        assertThat(tools.at("/0/inputSchema/properties").propertyNames())
                .containsExactly("after", "types", "limit", "from_now", "newest_first", "before", "brand", "workspace");
    }

    @Test
    void eventsReadGivesPayloadsAndDoesNotWait() {
        staff.operate(
                "Append",
                "{\"events\":[{\"type\":\"a.b\",\"payload\":\"{}\",\"memberId\":\"ada\"},{\"type\":\"a.c\"}]}");

        assertThat(call(ada, "events_read", "{}")
                        .at("/structuredContent/events")
                        .findValuesAsString("payload"))
                .containsExactly("{}");
        assertThat(call(ada, "events_read", "{\"waitSeconds\":5}")
                        .get("isError")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void eventsListIsTheCallersOwnFeed() {
        staff.publish("order.created", "ada");
        staff.publish("order.audited", "");
        String arguments = "{\"types\":[\"order.*\"],\"limit\":5,\"after\":null}";

        JsonNode page = call(ada, "events_list", arguments).get("structuredContent");
        assertThat(page).isEqualTo(ok(ada.get("/v1/events?types=order.*&limit=5")));
        assertThat(page.get("items")).hasSize(1);
        assertThat(call(staff, "events_list", arguments).at("/structuredContent/items"))
                .hasSize(2);
    }

    @Test
    void everyResultKeepsToItsToolsSchema() {
        staff.publish("order.created", "ada");
        staff.operate("PutRecord", "{\"entity\":\"order\",\"id\":\"own\",\"fields\":\"{}\",\"memberId\":\"ada\"}");
        String channel = staff.operate("CreateChannel", "{\"name\":\"talk\"}")
                .at("/channel/id")
                .asString();
        String inChannel = "{\"channelId\":\"%s\"}".formatted(channel);
        String message = ada.operate("SendMessage", "{\"channelId\":\"%s\",\"text\":\"hi\"}".formatted(channel))
                .at("/message/id")
                .asString();
        // No event matches, so its URL is never called.
        String webhook = staff.operate("CreateWebhook", "{\"url\":\"https://hook.invalid\",\"types\":[\"never.*\"]}")
                .at("/webhook/id")
                .asString();
        Map<String, String> arguments = Map.of(
                "webhook_attempts_list",
                "{\"id\":\"%s\"}".formatted(webhook),
                "records_get",
                "{\"entity\":\"order\",\"ids\":[\"own\"]}",
                "messages_get",
                "{\"ids\":[\"%s\"]}".formatted(message),
                "messages_list",
                inChannel,
                "channel_members_list",
                inChannel);
        SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

        assertThat(ask(ada, "tools/list", "{}").at("/result/tools"))
                .isNotEmpty()
                .allSatisfy(tool -> {
                    String name = tool.get("name").asString();
                    JsonNode result = call(
                                    name.startsWith("webhook") ? staff : ada, name, arguments.getOrDefault(name, "{}"))
                            .required("structuredContent");
                    assertThat(schemas.getSchema(tool.get("outputSchema")).validate(result))
                            .as(name)
                            .isEmpty();
                });
    }

    @Test
    void aHiddenRecordIsLeftOut() {
        staff.operate("PutRecord", "{\"entity\":\"order\",\"id\":\"own\",\"fields\":\"{}\",\"memberId\":\"ada\"}");
        staff.operate("PutRecord", "{\"entity\":\"order\",\"id\":\"hidden\",\"fields\":\"{}\"}");
        assertThat(call(ada, "records_get", "{\"entity\":\"order\",\"ids\":[\"own\",\"hidden\"]}")
                        .at("/structuredContent/records"))
                .extracting(record -> record.get("id").asString())
                .containsExactly("own");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            events_list   | {"limit":201}         | limit
            events_list   | {"wait":5}            | wait
            events_list   | {"after":{"a":1}}     | after
            records_list  | {"entty":"order"}     | entty
            messages_list | {"channelId":"none"}  | not_found
            """)
    void aRefusalIsAToolErrorThatNamesItsCause(String tool, String arguments, String cause) {
        JsonNode result = call(ada, tool, arguments);
        assertThat(result.get("isError").asBoolean()).isTrue();
        assertThat(result.at("/content/0/text").asString()).contains(cause);
    }

    @Test
    void anUnknownToolOrMethodIsAJsonRpcError() {
        assertThat(ask(ada, "tools/call", "{\"name\":\"events.publish\"}")
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32602);
        assertThat(ask(ada, "prompts/list", "{}").at("/error/code").asInt()).isEqualTo(-32601);
        assertThat(ask(ada, "tools/call", "null").at("/error/code").asInt()).isEqualTo(-32602);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                       | -32700
            {                                        | -32700
            {"jsonrpc":"2.0"} {                      | -32700
            null                                     | -32600
            []                                       | -32600
            {"method":"ping","id":1}                 | -32600
            {"jsonrpc":"2.0","method":7,"id":{}}     | -32600
            """)
    void whatIsNotJsonRpcIsRefusedInItsTerms(String body, int code) {
        HttpResponse<String> refusal = ada.post("/mcp", body);

        assertThat(refusal.statusCode()).isEqualTo(400);
        assertThat(json(refusal.body()).at("/error/code").asInt()).isEqualTo(code);
        assertThat(json(refusal.body()).get("id").isNull()).isTrue();
    }

    @Test
    void aForeignOriginIsRefused() {
        String ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

        assertThat(Stream.of("https://elsewhere.example", "null", "http://127.0.0.1:1", ada.url()))
                .map(origin -> ada.post("/mcp", ping, "origin", origin).statusCode())
                .containsExactly(403, 403, 403, 200);
    }

    @Test
    void aRevokedTokenGetsAChallenge() {
        staff.operate("RevokeTokens", "{\"memberId\":\"ada\"}");

        HttpResponse<String> refusal = ada.post(
                "/mcp", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"state_get\"}}");

        assertThat(refusal.statusCode()).isEqualTo(401);
        assertThat(refusal.headers().allValues("www-authenticate"))
                .containsExactly("Bearer realm=\"tideline\", error=\"invalid_token\"");
    }

    @Test
    void itNeedsATokenAndHasNoStream() {
        assertThat(ada.withToken("").post("/mcp", "{}").statusCode()).isEqualTo(401);
        assertThat(ada.get("/mcp").statusCode()).isEqualTo(405);
    }

    private static JsonNode call(PlainCaller caller, String tool, String arguments) {
        return ask(caller, "tools/call", "{\"name\":\"%s\",\"arguments\":%s}".formatted(tool, arguments))
                .get("result");
    }

    private static JsonNode ask(PlainCaller caller, String method, String params) {
        return ok(caller.post(
                "/mcp", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}".formatted(method, params)));
    }
}
