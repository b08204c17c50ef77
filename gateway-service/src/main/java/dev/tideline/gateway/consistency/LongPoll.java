package dev.tideline.gateway.consistency;

import dev.tideline.internal.Caller;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** How long a long poll may still wait. */
public record LongPoll(Caller caller, Clock clock, long deadlineNanos) {
    public static LongPoll of(Caller caller, Clock clock, Duration longest) {
        return new LongPoll(caller, clock, System.nanoTime() + longest.toNanos());
    }

    public boolean isOver() {
        return leftMs() <= 0;
    }

    /** Ends with the news, at the deadline, or once the caller's token has expired. */
    public Mono<Void> await(Mono<?> news) {
        long waitMs = Math.max(0, Math.min(leftMs(), caller.getExpiresAtMs() - clock.millis())) + 1;
        return news.then().timeout(Duration.ofMillis(waitMs), Mono.empty());
    }

    private long leftMs() {
        return TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
    }
}
