package dev.tideline.projector.state;

import com.google.protobuf.MessageLite;
import dev.tideline.domain.event.Epochs;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;

/** One tenant's rows, for reading. They lie in a space that is new each time the tenant is created. */
public record TenantState(Snapshot snapshot, Key space) {
    /** No table has this tag. */
    private static final char SPACES = '/';

    public static TenantState of(Snapshot snapshot, String tenant, String epoch) {
        return new TenantState(snapshot, Key.ROOT.tag(SPACES).plus(tenant).plus(Epochs.lineage(epoch)));
    }

    public <V extends MessageLite> Slot<V> in(Table<V> table) {
        return snapshot.in(space, table);
    }

    public Budget budget() {
        return snapshot.budget();
    }
}
