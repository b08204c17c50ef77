package dev.tideline.webhook.delivery;

import dev.tideline.v1.WebhookAttempt;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What operators watch. No meter names a tenant or a webhook. */
public final class DeliveryMeters {
    private final Timer taken;
    private final Timer failed;
    private final Counter items;
    private final Counter setbacks;
    private final AtomicInteger webhooks = new AtomicInteger();

    public DeliveryMeters(MeterRegistry meters) {
        taken = attempts(meters, "taken");
        failed = attempts(meters, "failed");
        items = Counter.builder("tideline.webhooks.items")
                .description("Feed items that receivers have taken")
                .register(meters);
        setbacks = Counter.builder("tideline.webhooks.setbacks")
                .description("Reads, loads and reports that failed, and deliveries that found no memory")
                .register(meters);
        Gauge.builder("tideline.webhooks.served", webhooks::get)
                .description("Webhooks that this instance serves")
                .register(meters);
    }

    void record(WebhookAttempt attempt) {
        boolean isTaken = attempt.getError().isEmpty();
        (isTaken ? taken : failed).record(attempt.getDurationMs(), TimeUnit.MILLISECONDS);
        items.increment(isTaken ? attempt.getCount() : 0);
    }

    void recordSetback() {
        setbacks.increment();
    }

    void addWebhooks(int more) {
        webhooks.addAndGet(more);
    }

    private static Timer attempts(MeterRegistry meters, String outcome) {
        return Timer.builder("tideline.webhooks.attempts")
                .description("Requests to receivers")
                .tag("outcome", outcome)
                .register(meters);
    }
}
