package dev.tideline.ingest;

import dev.tideline.internal.Operation;

/** A bean that can refuse operations before they are taken up. */
public interface WriteGuard {
    /** Throws a refusal to stop the operation. */
    void check(Operation operation);
}
