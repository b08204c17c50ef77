package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.consistency.LongPoll;
import dev.tideline.internal.Caller;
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
        return list(caller, query, LongPoll.of(caller, clock, waits ? query.maxWait() : Duration.ZERO));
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

    FeedPage read(Consistency.Position position, FeedQuery query, int maxBytes) {
        return FeedPage.read(position, query, maxBytes, sinceMs());
    }

    static Mono<Void> news(Consistency.Position position, FeedQuery query) {
        return position.log().watchers().news(query.selection(position.view()), position.seq());
    }

    /** A woken poll starts over with a fresh view, so it is judged exactly as a new request would be. */
    private Mono<ByteBuffer> list(Caller caller, FeedQuery query, LongPoll poll) {
        return consistency.position(caller, query.scopes()).flatMap(position -> {
            FeedPage page = read(position, query, PAGE_BYTES);
            if (!page.isUneventful() || poll.isOver()) {
                return Mono.just(page.json());
            }
            return poll.await(news(position, query))
                    // The tailer, which wakes it, must not be kept busy.
                    .then(workers.run(caller.getTenant(), () -> poll))
                    .flatMap(same -> list(caller, query, poll));
        });
    }

    private long sinceMs() {
        return clock.millis() - windows.feed().keepFor().toMillis();
    }
}
