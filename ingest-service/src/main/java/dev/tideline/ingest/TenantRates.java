package dev.tideline.ingest;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.domain.shape.EventShape;
import dev.tideline.domain.shape.HistoryShape;
import dev.tideline.internal.Operation;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Holds each tenant to its rate. Each event or record of a Publish or Append counts as one, and so does any other operation. */
final class TenantRates implements WriteGuard {
    private final long eventsPerSecond;
    private final LoadingCache<String, Bucket> buckets;

    TenantRates(long eventsPerSecond) {
        if (eventsPerSecond < 1) {
            throw new SetupProblem("tideline.ingest.tenant-events-per-second must be at least 1");
        }
        this.eventsPerSecond = eventsPerSecond;
        buckets = Caffeine.newBuilder()
                .maximumSize(100_000)
                .executor(Runnable::run)
                .build(tenant -> Bucket.builder()
                        .addLimit(limit -> limit.capacity(
                                        Math.max(eventsPerSecond, EventShape.MAX_EVENTS + HistoryShape.MAX_RECORDS))
                                .refillGreedy(eventsPerSecond, Duration.ofSeconds(1)))
                        .build());
    }

    @Override
    public void check(Operation operation) {
        ConsumptionProbe probe = buckets.get(operation.getCaller().getTenant())
                .tryConsumeAndReturnRemaining(Math.max(1, EventShape.countIn(operation)));
        if (!probe.isConsumed()) {
            throw Refusal.overloaded(
                    "the tenant is over its limit of " + eventsPerSecond + " events a second",
                    1 + (int) TimeUnit.NANOSECONDS.toSeconds(probe.getNanosToWaitForRefill()));
        }
    }
}
