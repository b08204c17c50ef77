package dev.tideline.projector.step;

import com.google.protobuf.MessageLite;
import dev.tideline.projector.rows.Mark;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;

/** The right to change one tenant's rows. Only appliers are given one. */
public final class Edit {
    /** Key prefixes whose rows are out of reach and wait to be deleted. */
    public static final Table<Mark> GARBAGE = Table.uncached('~', Mark.getDefaultInstance());

    private final Overlay overlay;
    private final TenantState state;

    public Edit(Overlay overlay, TenantState state) {
        this.overlay = overlay;
        this.state = state;
    }

    public TenantState state() {
        return state;
    }

    public <V extends MessageLite> void put(Slot<V> slot, V row) {
        overlay.put(slot, row);
    }

    public void delete(Slot<?> slot) {
        overlay.delete(slot.key());
    }

    /** Deletes every row below the slot now. */
    public void deleteAll(Slot<?> slot) {
        slot.rows(slot.key(), Integer.MAX_VALUE).keySet().forEach(overlay::delete);
    }

    /** Deletes every row below the prefix in the background. Nothing may read or write there again. */
    public void abandon(Key prefix) {
        Slot<Mark> garbage = overlay.in(GARBAGE);
        overlay.put(garbage.moved(garbage.key().plus(prefix.bytes())), Mark.getDefaultInstance());
    }
}
