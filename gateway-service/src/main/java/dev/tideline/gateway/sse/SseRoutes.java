package dev.tideline.gateway.sse;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.feed.FeedQuery;
import dev.tideline.gateway.stream.StreamFormat;
import dev.tideline.gateway.stream.Subscription;
import dev.tideline.gateway.stream.Subscriptions;
import dev.tideline.internal.Caller;
import dev.tideline.internal.ViewQuery;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.OpenResponse;
import dev.tideline.transport.http.Parameters;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.v1.SubscribeRequest;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Mono;

/** {@code GET /v1/subscribe}, {@code GET /v1/events/stream} and {@code POST /v1/stream-ticket}. */
public record SseRoutes(Tokens tokens, Tickets tickets, Consistency consistency, Feed feed, Subscriptions subscriptions)
        implements Routes {
    private static final String TICKET = "ticket";
    /** Stands in for the header, which a page cannot set on a new EventSource. */
    private static final String LAST_EVENT_ID = "last_event_id";

    /** What EventSource polyfills add to the URL that they began with, so it is the newer of the two. */
    private static final String POLYFILL_ID = "lastEventId";

    private static final StreamFormat SUBSCRIBE_FORMAT = new SubscribeFormat();
    private static final StreamFormat FEED_FORMAT = new FeedFormat();

    private interface Opener {
        Mono<Consumer<OpenResponse>> open(Caller caller, Parameters query, String lastEventId);
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.post("/v1/stream-ticket", this::issueTicket),
                stream("/v1/subscribe", this::subscribe),
                stream("/v1/events/stream", this::follow));
    }

    /** Asks for the caller's position only so that a revoked token or a stranger is refused, as by any call. */
    private Mono<Void> issueTicket(Exchange exchange) {
        return exchange.caller(tokens)
                .delayUntil(caller -> consistency.position(caller, ViewQuery.getDefaultInstance()))
                .map(tickets::issue)
                .flatMap(ticket -> {
                    exchange.response().getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-store");
                    return exchange.send(
                            Exchange.JSON,
                            JsonBytes.literal("{\"ticket\":\"" + ticket.text() + "\",\"expires_at_ms\":"
                                    + ticket.expiresAtMs() + "}"));
                });
    }

    private Endpoint stream(String path, Opener opener) {
        return Endpoint.get(path, exchange -> {
            Parameters query = exchange.query();
            String ticket = query.single(TICKET);
            String lastEventId = Stream.of(
                            Objects.requireNonNullElse(exchange.header("last-event-id"), ""),
                            query.single(POLYFILL_ID),
                            query.single(LAST_EVENT_ID))
                    .filter(id -> !id.isEmpty())
                    .findFirst()
                    .orElse("");
            return (ticket.isEmpty()
                            ? exchange.caller(tokens)
                            : Mono.just(tickets.redeem(ticket))
                                    .doOnNext(caller -> exchange.admission().admit(caller.getTenant())))
                    .flatMap(caller -> opener.open(caller, query, lastEventId))
                    .flatMap(writer -> OpenResponse.open(exchange, SseFrames.CONTENT_TYPE, SseFrames::end, writer));
        });
    }

    private Mono<Consumer<OpenResponse>> subscribe(Caller caller, Parameters query, String lastEventId) {
        query.allowOnly(
                "this stream",
                List.of("after_seq", "changes", "epoch", LAST_EVENT_ID, POLYFILL_ID, "skip_presence", TICKET));
        EventId after = lastEventId.isEmpty()
                ? new EventId(query.single("epoch"), query.number("after_seq", 0, 0, Long.MAX_VALUE))
                : EventId.parse("Last-Event-ID", lastEventId);
        return subscriptions.subscribe(
                caller,
                SubscribeRequest.newBuilder()
                        .setAfterSeq(after.seq())
                        .setEpoch(after.epoch())
                        .addAllChanges(query.list("changes"))
                        .setSkipPresence(query.flag("skip_presence"))
                        .build(),
                SUBSCRIBE_FORMAT);
    }

    private Mono<Consumer<OpenResponse>> follow(Caller caller, Parameters given, String lastEventId) {
        given.allowOnly(
                "this stream",
                List.of("after", "brand", "from_now", LAST_EVENT_ID, POLYFILL_ID, TICKET, "types", "workspace"));
        if (lastEventId.equals(FeedFormat.EXPIRED)) {
            throw Code.FAILED_PRECONDITION.because("the cursor has expired: bootstrap again");
        }
        Parameters feedParameters = given.without(TICKET, LAST_EVENT_ID, POLYFILL_ID);
        FeedQuery query = FeedQuery.parse(
                lastEventId.isEmpty()
                        ? feedParameters
                        : feedParameters
                                .without("from_now")
                                .with(
                                        "after",
                                        EventId.parse("Last-Event-ID", lastEventId)
                                                .toString()));
        return consistency.position(caller, query.scopes()).map(position -> {
            OptionalLong first =
                    query.fromNow() ? OptionalLong.of(position.seq() + 1) : feed.start(position, query.cursor());
            return subscriptions.writerOf(new Subscription(
                    position,
                    query.selection(position.view()),
                    first.orElse(1) - 1,
                    /* lost= */ first.isEmpty(),
                    FEED_FORMAT,
                    /* present= */ false,
                    /* skipPresence= */ true));
        });
    }
}
