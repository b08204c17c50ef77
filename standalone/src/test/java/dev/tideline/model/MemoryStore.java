package dev.tideline.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.runtime.disk.Key;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** A partition's bytes, which outlive the engines that are started over them. */
final class MemoryStore implements ByteStore {
    private final NavigableMap<Key, ByteString> rows = new TreeMap<>();

    @Override
    public byte[] get(Key key) {
        return rows.containsKey(key) ? rows.get(key).toByteArray() : null;
    }

    @Override
    public void scan(Key from, Key to, BiPredicate<Key, byte[]> visitor) {
        for (Key key : rows.subMap(from, to).keySet()) {
            if (!visitor.test(key, get(key))) {
                return;
            }
        }
    }

    @Override
    public void write(Key key, byte[] value) {
        rows.compute(key, (same, old) -> value == null ? null : ByteString.copyFrom(value));
    }

    MemoryStore copy() {
        MemoryStore copy = new MemoryStore();
        copy.rows.putAll(rows);
        return copy;
    }

    Map<Key, ByteString> rows() {
        return rows;
    }

    long bytes() {
        return rows.values().stream().mapToLong(ByteString::size).sum();
    }

    /** Whether any key or value holds the text. */
    boolean holds(String text) {
        return rows.entrySet().stream()
                .anyMatch(row -> new String(row.getKey().bytes(), UTF_8).contains(text)
                        || row.getValue().toStringUtf8().contains(text));
    }
}
