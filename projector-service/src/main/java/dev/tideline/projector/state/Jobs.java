package dev.tideline.projector.state;

import dev.tideline.internal.Operation;
import dev.tideline.projector.rows.JobRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows about operations that go on in slices. A tenant has at most one job that holds its other writes back, and
 * beside it one for each member that is being erased.
 */
public final class Jobs {
    /** The name of the job that holds writes back. The others are named after their members. */
    public static final String EXCLUSIVE = "";

    private static final Table<JobRow> JOBS = Table.uncached('j', JobRow.getDefaultInstance());

    /** Apart from the job, so that a large request is written once. */
    private static final Table<Operation> OPERATIONS = Table.cached('O', Operation.getDefaultInstance());

    private Jobs() {}

    public static Slot<JobRow> row(TenantState state, String name) {
        return state.in(JOBS).at(name);
    }

    public static Slot<Operation> operation(TenantState state, String name) {
        return state.in(OPERATIONS).at(name);
    }

    /** The job whose slice is due, if there is one. */
    public static @Nullable JobRow next(TenantState state) {
        JobRow exclusive = row(state, EXCLUSIVE).find();
        Map.Entry<Key, JobRow> other = exclusive == null ? state.in(JOBS).first(Key.ROOT) : null;
        return other == null ? exclusive : other.getValue();
    }

    /** Defers an operation on a member until its erasure has ended. */
    public static void awaitErasure(TenantState state, String memberId) {
        if (row(state, memberId).exists()) {
            throw new Deferral();
        }
    }
}
