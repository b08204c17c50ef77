package dev.tideline.projector.engine;

import dev.tideline.projector.history.HistoryErasures;
import dev.tideline.projector.repeat.ExpiredKeys;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.tail.TailErasures;

/** Does, a slice at a time, what deletions have left to do. It changes no answer, so it may run at any time. */
final class Sweeper {

    private final Garbage garbage = new Garbage();
    private final TailErasures tails = new TailErasures();
    private final HistoryErasures history = new HistoryErasures();

    private final ExpiredKeys keys = new ExpiredKeys();

    /** Each kind of work has its own budget, so that none waits for another. */
    void sweep(Overlay overlay, long nowMs, long sliceBytes) {
        tails.sweep(overlay, Budget.slice(sliceBytes));
        history.sweep(overlay, Budget.slice(sliceBytes), nowMs);
        garbage.sweep(overlay, Budget.slice(sliceBytes));
        // Keys must go at least as fast as they can come.
        keys.sweep(overlay, Budget.slice(2 * sliceBytes));
    }
}
