package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.consistency.LongPoll;
import dev.tideline.internal.Caller;
import dev.tideline.internal.ViewQuery;
import dev.tideline.kafka.Windows;
import dev.tideline.transport.capacity.Workers;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** {@code events.list}, with long polling. */
public final class Feed {
    private static final int PAGE_BYTES = 3 * 1024 * 1024;

    private final Consistency consistency;
    private final Workers workers;
    private final Windows windows;
    private final Clock clock;

    public Feed(Consistency consistency, Workers workers, Windows windows, Clock clock) {
        this.workers = workers;
        this.consistency = consistency;
        this.windows = windows;
        this.clock = clock;
    }

    /** The page's JSON. */
    public Mono<ByteBuffer> list(Caller caller, FeedQuery query) {
        boolean waits = !query.newestFirst() && !query.fromNow();
        return page(
                        caller,
                        query.scopes(),
                        query,
                        PAGE_BYTES,
                        LongPoll.of(caller, clock, waits ? query.maxWait() : Duration.ZERO))
                .map(FeedPage::json);
    }

    /** A reader that does not see the scope of its filter is not refused. It gets nothing, and its cursor moves on. */
    Mono<FeedPage> follow(Caller caller, FeedQuery query, int maxBytes) {
        return page(
                caller, ViewQuery.getDefaultInstance(), query, maxBytes, LongPoll.of(caller, clock, query.maxWait()));
    }

    /** The first seq to read after a cursor; empty if the cursor has expired. */
    public OptionalLong start(Consistency.Position position, @Nullable EventId after) {
        return startForwards(position, after, sinceMs());
    }

    static OptionalLong startForwards(Consistency.Position position, @Nullable EventId after, long sinceMs) {
        if (after == null) {
            return OptionalLong.of(position.log().firstSince(sinceMs, position.seq()));
        }
        boolean good = after.epoch().equals(position.epoch())
                && (after.seq() == position.seq()
                        || (after.seq() < position.seq() && position.log().hasSince(after.seq() + 1, sinceMs)));
        return good ? OptionalLong.of(after.seq() + 1) : OptionalLong.empty();
    }

    /** A woken poll starts over with a fresh view, so it is judged exactly as a new request would be. */
    private Mono<FeedPage> page(Caller caller, ViewQuery mustSee, FeedQuery query, int maxBytes, LongPoll poll) {
        return consistency.position(caller, mustSee).flatMap(position -> {
            FeedPage page = FeedPage.read(position, query, maxBytes, sinceMs());
            if (!page.isUneventful() || poll.isOver()) {
                return Mono.just(page);
            }
            return poll.await(position.log().watchers().news(query.selection(position.view()), position.seq()))
                    // The tailer, which wakes it, must not be kept busy.
                    .then(workers.run(caller.getTenant(), () -> poll))
                    .flatMap(same -> page(caller, mustSee, query, maxBytes, poll));
        });
    }

    private long sinceMs() {
        return clock.millis() - windows.feed().keepFor().toMillis();
    }
}
