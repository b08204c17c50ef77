package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.failure.Code;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A batch's changes, held in memory over the store. One operation's can be undone, and each key is written once. */
public final class Overlay implements Cut {
    private static final int MAX_ROW_BYTES = 8 * 1024 * 1024;

    private final CachedStore store;
    private final NavigableMap<Key, Change> changes = new TreeMap<>();
    private final Deque<Undo> undoLog = new ArrayDeque<>();

    private record Change(@Nullable MessageLite row, boolean cached) {}

    private record Undo(Key key, @Nullable Change before) {}

    public Overlay(CachedStore store) {
        this.store = store;
    }

    public <V extends MessageLite> void put(Slot<V> slot, V row) {
        if (row.getSerializedSize() > MAX_ROW_BYTES) {
            throw Code.FAILED_PRECONDITION.because("this would grow one stored value past the limit of 8 MiB");
        }
        change(slot.key(), new Change(row, slot.table().cached));
    }

    public void delete(Key key) {
        change(key, new Change(null, false));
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

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public void writeThrough() {
        changes.forEach((key, change) -> store.write(key, change.row(), change.cached()));
    }

    @Override
    @SuppressWarnings("unchecked") // A key's tag fixes the type of its row.
    public <V extends MessageLite> @Nullable V find(Table<V> table, Key key) {
        Change change = changes.get(key);
        return change == null ? store.find(table, key) : (V) change.row();
    }

    @Override
    public <V extends MessageLite> void scan(Table<V> table, Key from, Key to, BiPredicate<Key, V> visitor) {
        Merge<V> merge = new Merge<>(table, changes.subMap(from, to).keySet().iterator(), visitor);
        store.scan(
                table,
                from,
                to,
                (key, row) -> merge.changedBefore(key) && (changes.containsKey(key) || merge.visit(key, row)));
        merge.changedBefore(to);
    }

    private void change(Key key, Change change) {
        undoLog.add(new Undo(key, changes.put(key, change)));
    }

    /** Slips the changed rows in between the stored ones. */
    private final class Merge<V extends MessageLite> {
        private final Table<V> table;
        private final Iterator<Key> changed;
        private final BiPredicate<Key, V> visitor;
        private @Nullable Key pending;
        private boolean wanted = true;

        Merge(Table<V> table, Iterator<Key> changed, BiPredicate<Key, V> visitor) {
            this.table = table;
            this.changed = changed;
            this.visitor = visitor;
            pending = changed.hasNext() ? changed.next() : null;
        }

        boolean changedBefore(Key bound) {
            while (wanted && pending != null && pending.compareTo(bound) < 0) {
                Key key = pending;
                pending = changed.hasNext() ? changed.next() : null;
                V row = find(table, key);
                if (row != null) {
                    visit(key, row);
                }
            }
            return wanted;
        }

        boolean visit(Key key, V row) {
            wanted = visitor.test(key, row);
            return wanted;
        }
    }
}
