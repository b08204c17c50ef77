package dev.tideline.webhook.delivery;

import dev.tideline.internal.WebhookRetry;
import dev.tideline.webhook.receiver.Result;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When a failed delivery is tried again, and when it is not. */
final class Retries {

    private static final long FIRST_MS = 1000;
    private static final long LONGEST_BACKOFF_MS = Duration.ofMinutes(10).toMillis();
    private static final int MOST_DOUBLINGS = 10;
    private static final double JITTER = 0.15;
    private static final int GONE = 410;
    private static final long GIVE_UP_MS = Duration.ofDays(5).toMillis();

    /** Five days hold more tries than this. So neither an outage of the service nor a step of the clock counts as failure. */
    private static final int FEWEST_TRIES = 100;

    private Retries() {}

    static WebhookRetry after(WebhookRetry before, Result result, long nowMs, RandomGenerator random) {
        long backoffMs = Math.min(LONGEST_BACKOFF_MS, FIRST_MS << Math.min(before.getFailures(), MOST_DOUBLINGS));
        long waitMs = Math.max(
                result.retryAfter().toMillis(), (long) (backoffMs * random.nextDouble(1 - JITTER, 1 + JITTER)));
        return WebhookRetry.newBuilder()
                .setFailures(before.getFailures() + 1)
                .setFailingSinceMs(before.getFailures() == 0 ? nowMs : before.getFailingSinceMs())
                .setDueAtMs(nowMs + waitMs)
                .setWaitMs(waitMs)
                .setError(result.error())
                .build();
    }

    /** Empty unless the webhook must be disabled. */
    static String disablingReason(WebhookRetry retry, Result result, long nowMs) {
        if (result.status() == GONE) {
            return result.error();
        }
        return retry.getFailures() >= FEWEST_TRIES && nowMs - retry.getFailingSinceMs() >= GIVE_UP_MS
                ? "deliveries failed for five days, and in the end " + result.error()
                : "";
    }
}
