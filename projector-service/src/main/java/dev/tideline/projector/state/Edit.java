package dev.tideline.projector.state;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.tideline.projector.rows.GarbageRow;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.storage.Key;

/** The right to change one tenant's rows. Only appliers are given one. Each change is charged to the state's budget. */
public final class Edit {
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
        overlay.delete(slot);
    }

    /** Deletes every row below the prefix in the background. Nothing may read or write there again. */
    public void abandon(Key prefix) {
        Garbage.abandon(overlay, state.snapshot(), prefix);
    }

    /** As {@link #abandon}, for rows that are usually few, and then go at once. */
    public void discard(Slot<?> prefix) {
        discard(prefix, GarbageRow.getDefaultInstance());
    }

    /** Discards the rows that are filed under earlier seqs. Readers start at {@link Garbage#firstLive}. */
    public void discardBefore(Slot<?> prefix, long seq) {
        discard(
                prefix,
                GarbageRow.newBuilder()
                        .setBefore(ByteString.copyFrom(Key.ROOT.plus(seq).bytes()))
                        .build());
    }

    /** Discards the rows from a key on, given as what follows the prefix. Readers ask {@link Garbage#holds}. */
    public void discardFrom(Slot<?> prefix, Key suffix) {
        discard(
                prefix,
                GarbageRow.newBuilder()
                        .setFrom(ByteString.copyFrom(suffix.bytes()))
                        .build());
    }

    private void discard(Slot<?> prefix, GarbageRow bounds) {
        Garbage.discard(overlay, prefix, bounds);
    }
}
