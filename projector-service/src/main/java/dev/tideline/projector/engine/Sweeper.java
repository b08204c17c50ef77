package dev.tideline.projector.engine;

import dev.tideline.projector.history.HistoryErasures;
import dev.tideline.projector.repeat.IdempotencyKey;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.tail.TailErasures;
import dev.tideline.storage.Key;
import java.time.Duration;

/** Does, a slice at a time, what deletions have left to do. It changes no answer, so it may run at any time. */
final class Sweeper {
    /** An operation's commit time can lag the clock by as long as its batch waits. */
    private static final long CLOCK_MARGIN_MS = Duration.ofHours(1).toMillis();

    private final Garbage garbage = new Garbage();
    private final TailErasures tails = new TailErasures();
    private final HistoryErasures history = new HistoryErasures();

    /** Where the last pass stopped, so that the next need not step over its tombstones. */
    private Key usesResume = Key.ROOT;

    /** Each kind of work has its own budget, so that none waits for another. */
    void sweep(Overlay overlay, long nowMs, long sliceBytes) {
        tails.sweep(overlay, Budget.slice(sliceBytes));
        history.sweep(overlay, Budget.slice(sliceBytes), nowMs);
        garbage.sweep(overlay, Budget.slice(sliceBytes));
        // Keys must go at least as fast as they can come.
        usesResume = IdempotencyKey.sweep(overlay, Budget.slice(2 * sliceBytes), usesResume, nowMs - CLOCK_MARGIN_MS);
    }
}
