package dev.tideline.gateway.feed;

import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import java.util.List;
import org.springframework.http.HttpHeaders;

/** {@code GET /v1/events}. */
public record FeedRoutes(Tokens tokens, Feed feed) implements Routes {
    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get(
                "/v1/events",
                exchange -> exchange.caller(tokens)
                        .flatMap(caller -> exchange.admission()
                                .inTurn(0, () -> queryOf(exchange))
                                .flatMap(query -> feed.list(caller, query)))
                        .flatMap(page -> {
                            exchange.response().getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-store");
                            return exchange.send(Exchange.JSON, page);
                        })));
    }

    private static FeedQuery queryOf(Exchange exchange) {
        FeedQuery query = FeedQuery.parse(exchange.query());
        if (!query.maxWait().isZero()) {
            exchange.admission().checkRoomToLast();
        }
        return query;
    }
}
