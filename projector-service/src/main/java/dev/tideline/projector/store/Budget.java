package dev.tideline.projector.store;

import dev.tideline.domain.failure.Code;

/**
 * The work of one operation, read or sweep, in bytes. Every row that is read or written is charged here by the store
 * itself. The charges do not depend on what is cached, so a second run stops at the same place.
 */
public final class Budget {
    // What each costs beside its own bytes, as the number of bytes that take as long to decode and copy.
    static final int READ = 300;
    static final int SCAN = 2000;
    /** A scan of a table whose rows are never deleted, so that it meets no tombstone. */
    static final int SEEK = 800;

    static final int WRITE = 1200;
    public static final int EVENT = 1000;

    private final long sliceBytes;
    private final long limitBytes;
    private long usedBytes;

    /** Work that can pause does so after {@code sliceBytes}. Any work is refused at {@code limitBytes}. */
    public Budget(long sliceBytes, long limitBytes) {
        this.sliceBytes = sliceBytes;
        this.limitBytes = limitBytes;
    }

    /** For work that is never refused. */
    public static Budget slice(long sliceBytes) {
        return new Budget(sliceBytes, Long.MAX_VALUE);
    }

    public void charge(long bytes) {
        usedBytes += bytes;
        if (usedBytes > limitBytes) {
            throw Code.FAILED_PRECONDITION.because(
                    "this would read and write more than the limit of " + (limitBytes >> 20) + " MiB for one call");
        }
    }

    public boolean isSpent() {
        return usedBytes >= sliceBytes;
    }

    public long usedBytes() {
        return usedBytes;
    }
}
