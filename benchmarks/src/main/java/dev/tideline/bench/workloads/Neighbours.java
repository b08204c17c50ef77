package dev.tideline.bench.workloads;

import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Quiet tenants that write on a thread of their own while another tenant does something. */
final class Neighbours {
    /** Several, so that some share a partition with the other. */
    private static final int TENANTS = 16;

    private static final Duration PAUSE = Duration.ofMillis(10);

    private Neighbours() {}

    /** The slowest write while the work runs, and for a time after it, when what it left behind is cleared. */
    static double worstWriteMs(Tideline tideline, Runnable work, Duration linger) {
        List<byte[]> writes = tideline.createTenants(TENANTS).stream()
                .map(tenant -> tenant.staff()
                        .with("X-Request-Id", "neighbour")
                        .call(PublishRequest.newBuilder()
                                .addEvents(NewEvent.newBuilder().setType("still.here")))
                        .bytes(Encoding.BINARY))
                .toList();
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Double> worst = CompletableFuture.supplyAsync(
                () -> {
                    double microseconds = 0;
                    try (Loop loop = new Loop()) {
                        Lane lane = tideline.writers(loop, 1, writes).get(0);
                        for (; writing.get(); loop.runFor(PAUSE)) {
                            microseconds = Math.max(microseconds, Meter.alone(loop, lane, 1));
                        }
                    }
                    return microseconds / 1e3;
                },
                task -> new Thread(task, "neighbours").start());
        try (Loop idle = new Loop()) {
            work.run();
            idle.runFor(linger);
        } finally {
            writing.set(false);
        }
        try {
            return worst.join();
        } catch (CompletionException e) {
            throw new IllegalStateException("a neighbour's write failed: " + e.getMessage(), e);
        }
    }
}
