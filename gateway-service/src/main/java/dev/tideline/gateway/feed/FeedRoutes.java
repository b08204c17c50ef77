package dev.tideline.gateway.feed;

import dev.tideline.runtime.auth.Tokens;
import dev.tideline.runtime.http.Endpoint;
import dev.tideline.runtime.http.Exchange;
import dev.tideline.runtime.http.Routes;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.springframework.http.HttpHeaders;

/** {@code GET /v1/events}. */
public record FeedRoutes(Tokens tokens, Feed feed) implements Routes {
    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get(
                "/v1/events",
                exchange -> tokens.authenticate(exchange.authorization())
                        .flatMap(caller -> feed.list(caller, FeedQuery.parse(exchange.query())))
                        .flatMap(page -> {
                            exchange.response().getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-store");
                            return exchange.send(Exchange.JSON, Unpooled.wrappedBuffer(page));
                        })));
    }
}
