package dev.tideline.trial;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** What all fault trials share: their options, and the list of the faults that were dealt. */
final class FaultLog {
    static final long SEED = Long.getLong("faults.seed", 1);

    /** How often each kind of fault is dealt. */
    static final int ROUNDS = Integer.getInteger("faults.rounds", 1);

    /** Short, so that erasure, compaction and the deletion of operations all run many times. */
    static final Duration ERASE_WITHIN = Duration.ofSeconds(64);

    /** Longer than the other short-lived topics keep a record. */
    static final Duration LONG_OUTAGE = ERASE_WITHIN.dividedBy(2);

    private final AtomicInteger count = new AtomicInteger();
    private final long startedAt = System.nanoTime();

    void announce(String fault) {
        System.out.printf(
                "%4d s  fault %d: %s%n",
                Duration.ofNanos(System.nanoTime() - startedAt).toSeconds(), count.incrementAndGet(), fault);
    }

    /** The length is the fault itself, and nothing is waited for. */
    static void last(Duration length) {
        for (long end = System.nanoTime() + length.toNanos(); end - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
