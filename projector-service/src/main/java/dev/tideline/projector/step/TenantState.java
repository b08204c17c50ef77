package dev.tideline.projector.step;

import com.google.protobuf.MessageLite;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Cut;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.Epochs;

/** One tenant's rows, for reading. They lie in a space that is new each time the tenant is created. */
public record TenantState(Cut cut, Key space) {
    /** No table has this tag. */
    private static final char SPACES = '/';

    public static TenantState of(Cut cut, String tenant, String epoch) {
        return new TenantState(cut, Key.ROOT.tag(SPACES).plus(tenant).plus(Epochs.lineage(epoch)));
    }

    public <V extends MessageLite> Slot<V> in(Table<V> table) {
        return cut.in(space, table);
    }

    public Budget budget() {
        return cut.budget();
    }
}
