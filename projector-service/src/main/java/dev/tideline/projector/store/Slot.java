package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The address of one row, or of all the rows whose keys start alike. */
public record Slot<V extends MessageLite>(Snapshot snapshot, Table<V> table, Key key) {
    private static final int READ_AHEAD_BYTES = 32 * 1024;

    public Slot<V> at(String part) {
        return new Slot<>(snapshot, table, key.plus(part));
    }

    public Slot<V> at(long part) {
        return new Slot<>(snapshot, table, key.plus(part));
    }

    /** Another address in the same table. */
    public Slot<V> moved(Key to) {
        return new Slot<>(snapshot, table, to);
    }

    public @Nullable V find() {
        return snapshot.find(table, key);
    }

    public V orEmpty() {
        return Objects.requireNonNullElse(find(), table.empty);
    }

    public boolean exists() {
        return find() != null;
    }

    /** Visits the rows below this slot, from a key on, while the visitor returns true and the budget's limit allows. */
    public void scan(Key from, BiPredicate<Key, V> visitor) {
        Key start = key.orLater(from);
        Key end = key.end();
        if (start.compareTo(end) < 0) {
            snapshot.scan(table, start, end, visitor);
        }
    }

    /** The first row below this slot, from a key on. */
    public Map.@Nullable Entry<Key, V> first(Key from) {
        List<Map.Entry<Key, V>> found = new ArrayList<>(1);
        scan(from, (rowKey, row) -> !found.add(Map.entry(rowKey, row)));
        return found.isEmpty() ? null : found.get(0);
    }

    /**
     * The rows below this slot, from a key on, for a loop that writes as it goes. They are read a few ahead, so the loop
     * must not change those that are yet to come.
     */
    public Iterable<Map.Entry<Key, V>> from(Key from) {
        return () -> Stream.iterate(
                        nextRows(from),
                        rows -> !rows.isEmpty(),
                        rows -> nextRows(rows.get(rows.size() - 1).getKey().next()))
                .flatMap(List::stream)
                .iterator();
    }

    /** Visits every row below this slot, of a table whose size has a limit of its own. */
    public void forEach(Consumer<V> visitor) {
        scan(key, (rowKey, row) -> {
            visitor.accept(row);
            return true;
        });
    }

    private List<Map.Entry<Key, V>> nextRows(Key from) {
        List<Map.Entry<Key, V>> rows = new ArrayList<>();
        long stopAt = snapshot.budget().usedBytes() + READ_AHEAD_BYTES;
        scan(
                from,
                (rowKey, row) ->
                        rows.add(Map.entry(rowKey, row)) && snapshot.budget().usedBytes() < stopAt);
        return rows;
    }
}
