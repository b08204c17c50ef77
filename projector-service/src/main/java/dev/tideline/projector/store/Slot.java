package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.runtime.disk.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The place of one row, or of all the rows whose keys start alike. */
public record Slot<V extends MessageLite>(Cut cut, Table<V> table, Key key) {
    public Slot<V> at(String part) {
        return new Slot<>(cut, table, key.plus(part));
    }

    public Slot<V> at(long part) {
        return new Slot<>(cut, table, key.plus(part));
    }

    /** Another place in the same table. */
    public Slot<V> moved(Key to) {
        return new Slot<>(cut, table, to);
    }

    public @Nullable V find() {
        return cut.find(table, key);
    }

    public V orEmpty() {
        return Objects.requireNonNullElse(find(), table.empty);
    }

    public boolean exists() {
        return find() != null;
    }

    /** Visits the rows below this slot, from a key on, while the visitor returns true. */
    public void scan(Key from, BiPredicate<Key, V> visitor) {
        Key start = key.orLater(from);
        Key end = key.end();
        if (start.compareTo(end) < 0) {
            cut.scan(table, start, end, visitor);
        }
    }

    /** Up to {@code limit} rows below this slot, from a key on. */
    public NavigableMap<Key, V> rows(Key from, int limit) {
        NavigableMap<Key, V> rows = new TreeMap<>();
        scan(from, (rowKey, row) -> {
            rows.put(rowKey, row);
            return rows.size() < limit;
        });
        return rows;
    }

    public List<V> all() {
        List<V> rows = new ArrayList<>();
        scan(key, (rowKey, row) -> rows.add(row));
        return rows;
    }
}
