package dev.tideline.projector.streams;

import dev.tideline.projector.engine.Engine;
import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Paces a partition's sweeper on Streams' thread. */
final class Sweeps {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** While there is more to sweep. */
    private static final Duration BUSY_INTERVAL = Duration.ofMillis(100);

    /** Streams commits after a punctuation, even one that does nothing, so an idle partition has few. */
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(30);

    /** A row costs more while RocksDB compacts. A sweep changes no answer, so its size may follow the clock. */
    private static final Duration LONGEST = Duration.ofMillis(40);

    private final ProcessorContext<?, ?> context;
    private final Engine engine;
    private final Runnable afterEach;
    private boolean batchSinceSweep;
    private long bytes = Engine.SLICE_BYTES / 4;
    private Duration interval = Duration.ZERO;
    private long scheduledAtMs;
    private Cancellable schedule = () -> {};

    Sweeps(ProcessorContext<?, ?> context, Engine engine, Runnable afterEach) {
        this.context = context;
        this.engine = engine;
        this.afterEach = afterEach;
        sweepEvery(INTERVAL);
    }

    /** Keeps the partition from counting as idle. */
    void noteWork() {
        batchSinceSweep = true;
        // Streams schedules by the wall clock, so after that is set back the next sweep would be as far ahead.
        if (context.currentSystemTimeMs() < scheduledAtMs) {
            interval = Duration.ZERO;
            sweepEvery(INTERVAL);
        } else if (interval.equals(IDLE_INTERVAL)) {
            sweepEvery(INTERVAL);
        }
    }

    private void sweep(long nowMs) {
        long startNanos = System.nanoTime();
        if (engine.sweep(nowMs, bytes)) {
            bytes = System.nanoTime() - startNanos > LONGEST.toNanos()
                    ? Math.max(Engine.SLICE_BYTES / 16, bytes / 2)
                    : Math.min(Engine.SLICE_BYTES, bytes + bytes / 4);
            // Else one commit would have to write several sweeps, and hold the next batch up for as long.
            context.commit();
            sweepEvery(BUSY_INTERVAL);
        } else {
            bytes = Math.min(bytes, Engine.SLICE_BYTES / 4);
            sweepEvery(batchSinceSweep ? INTERVAL : IDLE_INTERVAL);
        }
        batchSinceSweep = false;
        afterEach.run();
    }

    private void sweepEvery(Duration wanted) {
        scheduledAtMs = context.currentSystemTimeMs();
        if (!wanted.equals(interval)) {
            interval = wanted;
            schedule.cancel();
            schedule = context.schedule(wanted, PunctuationType.WALL_CLOCK_TIME, this::sweep);
        }
    }
}
