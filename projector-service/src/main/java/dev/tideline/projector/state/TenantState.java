package dev.tideline.projector.state;

import com.google.protobuf.MessageLite;
import dev.tideline.domain.event.Epochs;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import org.jspecify.annotations.Nullable;

/** One tenant's rows, for reading. They lie in a space that is new each time the tenant is created. */
public record TenantState(Snapshot snapshot, Key space) {
    /** No table has this tag. */
    private static final char SPACES = '/';

    public static TenantState of(Snapshot snapshot, String tenant, String epoch) {
        return new TenantState(snapshot, Key.ROOT.tag(SPACES).plus(tenant).plus(Epochs.lineage(epoch)));
    }

    /** The state in whose space a key lies; null for a row of the partition's. */
    public static @Nullable TenantState holding(Snapshot snapshot, Key key) {
        return key.startsWith(Key.ROOT.tag(SPACES)) ? new TenantState(snapshot, key.throughTexts(2)) : null;
    }

    /** For work whose cost may differ from one run to the next. */
    public TenantState uncharged() {
        return new TenantState(Snapshot.uncharged(snapshot.rows()), space);
    }

    public <V extends MessageLite> Slot<V> in(Table<V> table) {
        return snapshot.in(space, table);
    }

    public Budget budget() {
        return snapshot.budget();
    }
}
