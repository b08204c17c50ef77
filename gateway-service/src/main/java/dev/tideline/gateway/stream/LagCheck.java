package dev.tideline.gateway.stream;

import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.transport.http.OpenResponse;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Ends a live stream that stays far behind. It runs on the stream's event loop, and counts on a worker. */
final class LagCheck {
    private static final int MAX_BEHIND = 512;
    private static final Duration BEHIND_FOR = Duration.ofSeconds(2);
    private static final Duration EVERY = Duration.ofMillis(250);

    private final Subscription subscription;
    private final OpenResponse response;
    private final StreamRules rules;
    private final Supplier<OptionalLong> laggingCursor;
    private boolean running;

    /** {@code laggingCursor} is empty while the stream has nothing left to send. */
    LagCheck(
            Subscription subscription, OpenResponse response, StreamRules rules, Supplier<OptionalLong> laggingCursor) {
        this.subscription = subscription;
        this.response = response;
        this.rules = rules;
        this.laggingCursor = laggingCursor;
    }

    /** It stops by itself once the stream has caught up or closed. */
    void start() {
        if (!running) {
            running = true;
            checkLater(0);
        }
    }

    private void checkLater(int timesBehind) {
        var unused = response.loop().schedule(() -> check(timesBehind), EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void check(int timesBehind) {
        OptionalLong cursor = laggingCursor.get();
        running = response.isOpen() && cursor.isPresent();
        if (running) {
            long head = subscription.position().log().head();
            response.onWorker(
                    () -> isFarBehind(cursor.getAsLong(), head), behind -> judge(behind ? timesBehind + 1 : 0));
        }
    }

    private void judge(int timesBehind) {
        if (timesBehind <= BEHIND_FOR.dividedBy(EVERY)) {
            checkLater(timesBehind);
        } else if (response.isOpen()) {
            rules.drops.increment();
            response.end(Code.RESOURCE_EXHAUSTED.because(
                    "the stream stayed more than " + MAX_BEHIND + " events behind: reconnect with the last seq"));
        }
    }

    private boolean isFarBehind(long cursor, long head) {
        TenantLog log = subscription.position().log();
        AtomicInteger pending = new AtomicInteger();
        Scan.walk(log.blocks(), subscription.selection(), cursor + 1, head, 1, new Scan.Sink() {
            @Override
            public boolean take(Block block, int slot) {
                return pending.incrementAndGet() <= MAX_BEHIND;
            }

            @Override
            public boolean readsEvents() {
                return false;
            }
        });
        return pending.get() > MAX_BEHIND;
    }
}
