package dev.tideline.projector.streams;

import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.runtime.disk.Key;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** Writes through Streams' changelog, and reads the database directly, uncommitted writes included. */
record LoggedStore(KeyValueStore<byte[], byte[]> logged, ReadOnlyKeyValueStore<Bytes, byte[]> database)
        implements ByteStore {
    @Override
    public byte @Nullable [] get(Key key) {
        return guarded(() -> Optional.ofNullable(database.get(Bytes.wrap(key.bytes()))))
                .orElse(null);
    }

    @Override
    public void scan(Key from, Key to, BiPredicate<Key, byte[]> visitor) {
        try (KeyValueIterator<Bytes, byte[]> rows =
                guarded(() -> database.range(Bytes.wrap(from.bytes()), Bytes.wrap(to.bytes())))) {
            while (guarded(rows::hasNext)) {
                KeyValue<Bytes, byte[]> row = guarded(rows::next);
                Key key = new Key(row.key.get());
                // Streams' ranges include their end.
                if (key.equals(to) || !visitor.test(key, row.value)) {
                    return;
                }
            }
        }
    }

    @Override
    public void write(Key key, byte @Nullable [] value) {
        logged.put(key.bytes(), value);
    }

    private static <T> T guarded(Supplier<T> access) {
        try {
            return access.get();
        } catch (RuntimeException e) {
            throw new StoreFailure(e);
        }
    }
}
