package dev.tideline.gateway.mcp;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.transport.http.Exchange;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Streamable HTTP without sessions: one message in and one JSON answer out, so any gateway can take any request. */
final class McpTransport implements McpStatelessServerTransport {
    static final McpJsonMapper JSON = new JacksonMcpJsonMapper(JsonMapper.shared());
    private static final String CALL = "call";

    /** The SDK reads a request into maps, and then copies them. */
    private static final int TREE_GROWTH = 16;

    private @Nullable McpStatelessServerHandler handler;

    /** The SDK turns every error into an answer, but a token that is no longer good must get a 401. */
    private record Call(Caller caller, AtomicReference<@Nullable Refusal> badToken) {}

    static McpTransport serving(List<AsyncToolSpecification> tools) {
        McpTransport transport = new McpTransport();
        McpServer.async(transport)
                .serverInfo("tideline", "v1")
                .instructions("events_list tells what changed, as types and ids. The other tools read the things that"
                        + " those ids name. Every tool shows only what the token's owner may see.")
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(JSON)
                // Schemas and results come from the same descriptors, so tests hold them together, and not each call.
                .jsonSchemaValidator((schema, result) -> JsonSchemaValidator.ValidationResponse.asValid(""))
                // The handlers check their input, in the same words for every door.
                .validateToolInputs(false)
                .tools(tools)
                .build();
        return transport;
    }

    static Caller callerIn(McpTransportContext context) {
        return callIn(context).caller();
    }

    static void noteRefusal(McpTransportContext context, Refusal refusal) {
        if (refusal.code() == Code.UNAUTHENTICATED) {
            callIn(context).badToken().set(refusal);
        }
    }

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
        this.handler = handler;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    Mono<Void> serve(Exchange exchange, Caller caller, byte[] body) {
        String version = exchange.header("mcp-protocol-version");
        if (version != null) {
            Names.checkOneOf("MCP-Protocol-Version", version, protocolVersions());
        }
        exchange.admission().request().resize((long) TREE_GROWTH * body.length);
        McpSchema.JSONRPCMessage message;
        try {
            message = parse(JsonMapper.shared().readTree(body));
        } catch (JacksonException e) {
            return refuse(exchange, McpSchema.ErrorCodes.PARSE_ERROR, "the body is not JSON");
        }
        if (message == null) {
            return body.length == 0
                    ? refuse(exchange, McpSchema.ErrorCodes.PARSE_ERROR, "the body is empty")
                    : refuse(
                            exchange,
                            McpSchema.ErrorCodes.INVALID_REQUEST,
                            "the body must be one JSON-RPC 2.0 message");
        }
        if (!(message instanceof JSONRPCRequest request)) {
            // With no session, a notification has nothing to act on.
            exchange.response().setStatusCode(HttpStatus.ACCEPTED);
            return exchange.response().setComplete();
        }
        Call call = new Call(caller, new AtomicReference<>());
        return answer(call, request).flatMap(response -> {
            Refusal badToken = call.badToken().get();
            return badToken == null
                    ? exchange.send(Exchange.JSON, JsonMapper.shared().writeValueAsBytes(response))
                    : Mono.error(badToken);
        });
    }

    /** For a body whose id cannot be told. */
    private static Mono<Void> refuse(Exchange exchange, int code, String reason) {
        ObjectNode answer = JsonMapper.shared()
                .createObjectNode()
                .put("jsonrpc", McpSchema.JSONRPC_VERSION)
                .putNull("id");
        answer.putObject("error").put("code", code).put("message", reason);
        exchange.response().setStatusCode(HttpStatus.BAD_REQUEST);
        exchange.noteFailure(Refusal.invalid(reason));
        return exchange.send(Exchange.JSON, JsonMapper.shared().writeValueAsBytes(answer));
    }

    private static Call callIn(McpTransportContext context) {
        return (Call) requireNonNull(context.get(CALL));
    }

    private Mono<JSONRPCResponse> answer(Call call, JSONRPCRequest request) {
        try {
            return requireNonNull(handler).handleRequest(McpTransportContext.create(Map.of(CALL, call)), request);
        } catch (RuntimeException e) {
            // All that the SDK does before it returns is read the params.
            return Mono.just(JSONRPCResponse.error(
                    request.id(),
                    new JSONRPCResponse.JSONRPCError(
                            McpSchema.ErrorCodes.INVALID_PARAMS, "params is missing, or does not fit the method")));
        }
    }

    /** Null if it is not a JSON-RPC message. */
    private static McpSchema.@Nullable JSONRPCMessage parse(JsonNode json) {
        try {
            return json.path("jsonrpc").asString("").equals(McpSchema.JSONRPC_VERSION)
                    ? McpSchema.deserializeJsonRpcMessage(JSON, json.toString())
                    : null;
        } catch (IOException | RuntimeException e) {
            return null;
        }
    }
}
