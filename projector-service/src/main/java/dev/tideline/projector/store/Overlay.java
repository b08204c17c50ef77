package dev.tideline.projector.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.MessageLite;
import dev.tideline.domain.failure.Code;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Rows that are held in memory over the store: a batch's changes, or what a paused read saw before them. */
public final class Overlay implements Rows {
    /** With its key, a row must fit in a record of the changelog. */
    private static final int MAX_ROW_BYTES = (8 * 1024 - 64) * 1024;

    private final CachedStore store;
    private final NavigableMap<Key, Change> changes = new TreeMap<>();
    private final Deque<Undo> undoLog = new ArrayDeque<>();

    private sealed interface Change {}

    /** A null row is a deletion. {@code paid} tells whether the batch has been charged for writing the key. */
    private record Written(@Nullable MessageLite row, boolean cached, boolean paid) implements Change {}

    @SuppressWarnings("ArrayRecordComponent") // The store's own array, which nothing changes or compares.
    private record Preserved(byte @Nullable [] encoded) implements Change {}

    private record Undo(Key key, @Nullable Change before) {}

    public Overlay(CachedStore store) {
        this.store = store;
    }

    public <V extends MessageLite> void put(Slot<V> slot, V row) {
        if (row.getSerializedSize() > MAX_ROW_BYTES) {
            throw Code.FAILED_PRECONDITION.because("this would grow one stored value past the limit of 8 MiB");
        }
        slot.snapshot()
                .budget()
                .charge(change(slot.key(), new Written(row, slot.table().cached, true)) + row.getSerializedSize());
    }

    public void delete(Slot<?> slot) {
        delete(slot.key(), slot.snapshot().budget());
    }

    public void delete(Key key, Budget budget) {
        budget.charge(change(key, new Written(null, false, true)));
    }

    /** Deletes a row that a second run may not find, as the sweeper has taken it. So it leaves no trace in later charges. */
    void dropGarbage(Key key) {
        var unused = change(key, new Written(null, false, isPaid(changes.get(key))));
    }

    private static boolean isPaid(@Nullable Change change) {
        return change instanceof Written written && written.paid();
    }

    /** Makes the changes so far safe from {@link #undo}. */
    public void keep() {
        undoLog.clear();
    }

    public void undo() {
        for (Undo undo = undoLog.pollLast(); undo != null; undo = undoLog.pollLast()) {
            if (undo.before() == null) {
                changes.remove(undo.key());
            } else {
                changes.put(undo.key(), undo.before());
            }
        }
    }

    /** In order. */
    public List<Key> changedBelow(Slot<?> slot) {
        return List.copyOf(keysBelow(slot.key()));
    }

    /** Takes a row that has been put out again. It cannot be undone. */
    public <V extends MessageLite> V withdraw(Slot<V> slot) {
        V row = requireNonNull(find(slot.table(), slot.key()));
        changes.remove(slot.key());
        return row;
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    boolean deletesAny() {
        return changes.values().stream().anyMatch(change -> change instanceof Written written && written.row() == null);
    }

    void writeThrough() {
        changes.forEach((key, change) -> {
            if (change instanceof Written written) {
                store.write(key, written.row(), written.cached());
            }
        });
    }

    /** The keys that are changed below a prefix. */
    Set<Key> keysBelow(Key prefix) {
        return changes.subMap(prefix, prefix.end()).keySet();
    }

    /** Holds on to a stored row that is about to change, and returns the memory that this takes. */
    int preserve(Key key) {
        if (changes.containsKey(key)) {
            return 0;
        }
        byte[] encoded = store.encoded(key);
        changes.put(key, new Preserved(encoded));
        return Budget.READ + (encoded == null ? 0 : encoded.length);
    }

    @Override
    @SuppressWarnings("unchecked") // A key's tag fixes the type of its row.
    public <V extends MessageLite> @Nullable V find(Table<V> table, Key key) {
        Change change = changes.get(key);
        if (change instanceof Preserved preserved) {
            return preserved.encoded() == null ? null : table.decoder.apply(preserved.encoded());
        }
        return change instanceof Written written ? (V) written.row() : store.find(table, key);
    }

    @Override
    public <V extends MessageLite> void scan(
            Table<V> table, Key from, Key to, Order order, BiPredicate<Key, V> visitor) {
        Merge.scan(
                order,
                merged -> store.scan(table, from, to, order, merged),
                order.keysOf(changes, from, to),
                key -> find(table, key),
                visitor);
    }

    /** Returns its cost, beside the row's bytes. Only the batch's first change of a key adds a write. */
    private int change(Key key, Change change) {
        Change before = changes.put(key, change);
        undoLog.add(new Undo(key, before));
        return isPaid(before) ? Budget.READ : Budget.WRITE + key.bytes().length;
    }
}
