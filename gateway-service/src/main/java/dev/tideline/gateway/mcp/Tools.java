package dev.tideline.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.feed.FeedQuery;
import dev.tideline.gateway.reads.HistoryPolls;
import dev.tideline.gateway.reads.Reads;
import dev.tideline.gateway.schema.Api;
import dev.tideline.internal.Caller;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Parameters;
import dev.tideline.transport.json.ProtoJson;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** {@code events_list}, and a tool for each Get, List and Read of ServerService: GetRecords is {@code records_get}. */
record Tools(Api api, Feed feed, Reads reads) {
    private static final String FEED = "events_list";

    /** A page fits. The answer holds a result twice, once escaped again, and is built in memory. */
    private static final int MAX_RESULT_BYTES = 4 * 1024 * 1024;

    List<AsyncToolSpecification> all() {
        return Stream.concat(
                        Stream.of(feedTool()),
                        Reads.service().getMethods().stream()
                                .filter(method -> method.getName().matches("(Get|List|Read).+"))
                                .map(this::readTool))
                .toList();
    }

    private AsyncToolSpecification feedTool() {
        Api.Call call = api.call("events.list");
        ObjectNode input = api.inlined(call.input());
        // A tool answers at once.
        List<String> names = List.copyOf(
                input.withObjectProperty("properties").without("wait").propertyNames());
        return tool(FEED, call, input, (caller, arguments) -> {
            Parameters parameters = asParameters(arguments);
            parameters.allowOnly(FEED, names);
            return feed.list(caller, FeedQuery.parse(parameters))
                    .map(page -> UTF_8.decode(page).toString());
        });
    }

    private AsyncToolSpecification readTool(MethodDescriptor method) {
        String[] verbAndNoun = method.getName()
                .replaceAll("\\B(?=[A-Z])", "_")
                .toLowerCase(Locale.ROOT)
                .split("_", 2);
        Api.Call call = api.call(method.getName());
        Reads.Read read = reads.of(method);
        ObjectNode input = api.inlined(call.input());
        input.withObjectProperty("properties").remove("waitSeconds");
        return tool(verbAndNoun[1] + "_" + verbAndNoun[0], call, input, (caller, arguments) -> {
            Message request = ProtoJson.parse(JsonMapper.shared().writeValueAsBytes(arguments), read.prototype());
            if (HistoryPolls.waits(request)) {
                throw Refusal.invalid("a tool answers at once, so it takes no wait_seconds");
            }
            return read.handler()
                    .apply(caller, request)
                    .map(wire -> new String(ProtoJson.print(method.getOutputType(), limited(wire)), UTF_8));
        });
    }

    private AsyncToolSpecification tool(
            String name, Api.Call call, ObjectNode input, BiFunction<Caller, JsonNode, Mono<String>> answer) {
        Tool tool = Tool.builder(
                        name,
                        McpTransport.JSON,
                        input.put("additionalProperties", false).toString())
                .description(call.description())
                .outputSchema(McpTransport.JSON, api.inlined(call.output()).toString())
                .annotations(ToolAnnotations.builder()
                        .readOnlyHint(true)
                        .openWorldHint(false)
                        .build())
                .build();
        return new AsyncToolSpecification(
                tool,
                (context, request) -> Mono.defer(() -> answer.apply(
                                McpTransport.callerIn(context),
                                JsonMapper.shared()
                                        .valueToTree(Objects.requireNonNullElse(request.arguments(), Map.of()))))
                        .map(json -> CallToolResult.builder()
                                .addTextContent(json)
                                .structuredContent(new RawValue(json))
                                .build())
                        .doOnError(Refusal.class, refusal -> McpTransport.noteRefusal(context, refusal))
                        .onErrorResume(
                                Refusal.class,
                                refusal -> Mono.just(CallToolResult.builder()
                                        .addTextContent(new String(Exchange.errorJson(refusal), UTF_8))
                                        .isError(true)
                                        .build())));
    }

    private static Parameters asParameters(JsonNode arguments) {
        Map<String, List<String>> values = new HashMap<>();
        arguments.forEachEntry((name, value) -> values.put(
                name,
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .filter(item -> !item.isNull())
                        .map(item -> item.isString() ? item.asString() : item.toString())
                        .toList()));
        return new Parameters(values);
    }

    private static byte[] limited(byte[] result) {
        if (result.length > MAX_RESULT_BYTES) {
            throw Code.RESOURCE_EXHAUSTED.because("the result is larger than a tool's limit of 4 MiB: ask for less");
        }
        return result;
    }
}
