package dev.tideline.bench.workloads;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** An open loop: writes go out at a fixed rate, whether or not the earlier ones have been answered. */
final class Paced {
    /** Enough for the server to stall for some seconds. */
    static final int LANES = 1024;

    record Write(long seq, long sentNanos, long answeredNanos) {}

    private Paced() {}

    static List<Write> run(Loop loop, List<Lane> lanes, int perSecond, Duration time) {
        int count = (int) (time.toMillis() * perSecond / 1000);
        ArrayDeque<Lane> idle = new ArrayDeque<>(lanes);
        List<Write> writes = new ArrayList<>();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            loop.runUntil(start + i * 1_000_000_000L / perSecond);
            if (idle.isEmpty()) {
                throw new IllegalStateException(lanes.size() + " paced writes are unanswered");
            }
            Lane lane = idle.pop();
            long sent = System.nanoTime();
            lane.call(seq -> {
                writes.add(new Write(seq, sent, System.nanoTime()));
                idle.push(lane);
            });
        }
        loop.await("the last writes", () -> writes.size() == count);
        return writes;
    }
}
