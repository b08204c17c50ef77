package dev.tideline.client;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * How transient failures are retried. The delay doubles from {@code firstDelay} to {@code maxDelay}, with jitter.
 *
 * @param giveUpAfter how long one call goes on failing. Followers and subscriptions never give up.
 * @param onRetry told of each failure that is about to be retried
 */
public record RetryPolicy(
        Duration firstDelay, Duration maxDelay, Duration giveUpAfter, Consumer<TidelineException> onRetry) {
    public static final RetryPolicy DEFAULT =
            new RetryPolicy(Duration.ofMillis(100), Duration.ofSeconds(5), Duration.ofMinutes(1), failure -> {});

    public RetryPolicy givingUpAfter(Duration limit) {
        return new RetryPolicy(firstDelay, maxDelay, limit, onRetry);
    }

    public RetryPolicy reportingTo(Consumer<TidelineException> listener) {
        return new RetryPolicy(firstDelay, maxDelay, giveUpAfter, listener);
    }

    RetryPolicy endless() {
        return givingUpAfter(Duration.ofSeconds(Long.MAX_VALUE));
    }
}
