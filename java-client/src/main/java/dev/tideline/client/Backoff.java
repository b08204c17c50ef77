package dev.tideline.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** One run of consecutive failures under a policy. */
final class Backoff {
    private final RetryPolicy policy;
    private final long startNanos = System.nanoTime();
    private long delayMs;
    private boolean triedNewToken;

    Backoff(RetryPolicy policy) {
        this.policy = policy;
        this.delayMs = policy.firstDelay().toMillis();
    }

    static <T> T retrying(RetryPolicy policy, Supplier<T> attempt) {
        Backoff backoff = new Backoff(policy);
        while (true) {
            try {
                return attempt.get();
            } catch (TidelineException failure) {
                backoff.pauseOrThrow(failure);
            }
        }
    }

    /** Returns when it is time for the next attempt, or throws the failure if there is to be none. */
    void pauseOrThrow(TidelineException failure) {
        // A token can expire while a poll or a stream is open, so the supplier gets one chance to replace it.
        if (failure.code() == ErrorCode.UNAUTHENTICATED && !triedNewToken) {
            triedNewToken = true;
            return;
        }
        if (!failure.isTransient()) {
            throw failure;
        }
        Duration pause = failure.retryAfter()
                .orElse(Duration.ZERO)
                .plusMillis(ThreadLocalRandom.current().nextLong(delayMs / 2, delayMs + 1));
        if (pause.plusNanos(System.nanoTime() - startNanos).compareTo(policy.giveUpAfter()) > 0) {
            throw failure;
        }
        delayMs = Math.min(delayMs * 2, policy.maxDelay().toMillis());
        policy.onRetry().accept(failure);
        sleep(pause);
    }

    static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            throw TidelineException.interrupted();
        }
    }
}
