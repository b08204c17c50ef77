package dev.tideline.gateway.mcp;

import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.reads.Reads;
import dev.tideline.gateway.schema.Api;
import dev.tideline.runtime.auth.Tokens;
import dev.tideline.runtime.http.Endpoint;
import dev.tideline.runtime.http.Routes;
import java.util.List;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code POST /mcp}. The server behind it is built for the first request, which keeps it out of the start-up time. */
public final class McpRoutes implements Routes {
    private final Tokens tokens;
    private final Mono<McpTransport> transport;

    public McpRoutes(Tokens tokens, Mono<Api> api, Feed feed, Reads reads) {
        this.tokens = tokens;
        transport = api.publishOn(Schedulers.boundedElastic())
                .map(described -> McpTransport.serving(new Tools(described, feed, reads).all()))
                .cache();
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.post(
                "/mcp",
                exchange -> exchange.caller(tokens)
                        .flatMap(caller -> exchange.body(0)
                                .flatMap(body -> transport.flatMap(server -> exchange.admission()
                                        .inTurn(body.length, () -> server.serve(exchange, caller, body))
                                        .flatMap(Function.identity()))))));
    }
}
