package dev.tideline.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tideline.internal.Caller;
import dev.tideline.runtime.event.Names;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.http.Exchange;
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
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** Streamable HTTP without sessions: one message in and one JSON answer out, so any gateway can take any request. */
final class McpTransport implements McpStatelessServerTransport {
    static final McpJsonMapper JSON = new JacksonMcpJsonMapper(JsonMapper.shared());
    private static final String CALLER = "caller";

    /** The SDK reads a request into maps, and then copies them. */
    private static final int TREE_GROWTH = 16;

    private @Nullable McpStatelessServerHandler handler;

    static McpTransport serving(List<AsyncToolSpecification> tools) {
        McpTransport transport = new McpTransport();
        McpServer.async(transport)
                .serverInfo("tideline", "v1")
                .instructions("events.list tells what changed, as types and ids. The other tools read the things that"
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
        return (Caller) requireNonNull(context.get(CALLER));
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
        if (!(parse(body) instanceof JSONRPCRequest request)) {
            // With no session, a notification has nothing to act on.
            exchange.response().setStatusCode(HttpStatus.ACCEPTED);
            return exchange.response().setComplete();
        }
        return answer(caller, request)
                .flatMap(response ->
                        exchange.send(Exchange.JSON, JsonMapper.shared().writeValueAsBytes(response)));
    }

    private Mono<JSONRPCResponse> answer(Caller caller, JSONRPCRequest request) {
        try {
            return requireNonNull(handler).handleRequest(McpTransportContext.create(Map.of(CALLER, caller)), request);
        } catch (RuntimeException e) {
            // All that the SDK does before it returns is read the params.
            return Mono.just(JSONRPCResponse.error(
                    request.id(),
                    new JSONRPCResponse.JSONRPCError(
                            McpSchema.ErrorCodes.INVALID_PARAMS, "params is missing, or does not fit the method")));
        }
    }

    private static McpSchema.JSONRPCMessage parse(byte[] body) {
        try {
            return McpSchema.deserializeJsonRpcMessage(JSON, new String(body, UTF_8));
        } catch (IOException | RuntimeException e) {
            throw Refusal.invalid("the body must be one JSON-RPC 2.0 message");
        }
    }
}
