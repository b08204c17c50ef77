package dev.tideline.projector.store;

import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** A byte store in memory. */
public record SortedBytes(NavigableMap<Key, byte[]> rows) implements ByteStore {
    public static CachedStore cached() {
        return new CachedStore(new SortedBytes(new TreeMap<>()), 4096);
    }

    @Override
    public byte[] get(Key key) {
        return rows.get(key);
    }

    @Override
    public void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor) {
        var unused = order.keysOf(rows, from, to).stream().allMatch(key -> visitor.test(key, rows.get(key)));
    }

    @Override
    public void write(Key key, byte[] value) {
        rows.compute(key, (same, old) -> value);
    }
}
