package dev.tideline.bench.workloads;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An open loop: writes go out at a fixed rate, whether or not the earlier ones have been answered. */
final class Paced {
    /** Enough for the server to stall for some seconds. */
    static final int LANES = 1024;

    /** {@code sentNanos} is when it was due, so a late client counts against the server that kept it busy. */
    record Write(long seq, long sentNanos, long answeredNanos) {}

    private Paced() {}

    /** How long a measurement of a 99th percentile runs: 2,000 writes in the usual three seconds' place. */
    static Duration forPercentile(Timing timing, int perSecond) {
        return Collections.max(
                List.of(timing.measure(), timing.measure().multipliedBy(2000).dividedBy(3L * perSecond)));
    }

    static List<Write> run(Loop loop, List<Lane> lanes, int perSecond, Duration time) {
        int count = (int) (time.toMillis() * perSecond / 1000);
        ArrayDeque<Lane> idle = new ArrayDeque<>(lanes);
        List<Write> writes = new ArrayList<>();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            long due = start + i * 1_000_000_000L / perSecond;
            loop.runUntil(due);
            if (idle.isEmpty()) {
                throw new IllegalStateException(lanes.size() + " paced writes are unanswered");
            }
            Lane lane = idle.pop();

            lane.call(seq -> {
                writes.add(new Write(seq, due, System.nanoTime()));
                idle.push(lane);
            });
        }
        loop.await("the last writes", () -> writes.size() == count);
        return writes;
    }
}
