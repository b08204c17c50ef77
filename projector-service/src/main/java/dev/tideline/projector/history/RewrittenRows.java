package dev.tideline.projector.history;

import com.google.protobuf.Int64Value;
import dev.tideline.projector.rows.PostingRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.CachedStore;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.List;

/** When each row of history was last rewritten. Standbys have these too, so every store can tell which files hold nothing erased. */
public final class RewrittenRows {
    private static final Table<Int64Value> AT_MS = Table.uncached('R', Int64Value.getDefaultInstance());

    private RewrittenRows() {}

    static void note(Edit edit, Key row, long nowMs) {
        edit.put(noteOf(edit.state(), row), Int64Value.of(nowMs));
    }

    /** Whether all from one stored row to another is one tenant's history, of which nothing has been rewritten or deleted since a time. */
    public static boolean areSettled(ByteStore store, Key first, Key last, long sinceMs) {
        TenantState state = TenantState.holding(Snapshot.uncharged(new CachedStore(store, 0)), first);
        if (state == null) {
            return false;
        }
        Slot<PostingRow> history = state.in(History.POSTINGS);
        // Only a tenant's deletion removes rows, and it begins with the first.
        if (!first.startsWith(history.key())
                || !last.startsWith(history.key())
                || !history.moved(first).exists()) {
            return false;
        }
        Key end = noteOf(state, last).key();
        List<Key> recent = new ArrayList<>();
        state.in(AT_MS)
                .scan(
                        noteOf(state, first).key(),
                        (key, atMs) -> key.compareTo(end) <= 0 && (atMs.getValue() < sinceMs || !recent.add(key)));
        return recent.isEmpty();
    }

    private static Slot<Int64Value> noteOf(TenantState state, Key row) {
        Slot<Int64Value> notes = state.in(AT_MS);
        return notes.moved(notes.key().plus(row.after(state.in(History.POSTINGS).key())));
    }
}
