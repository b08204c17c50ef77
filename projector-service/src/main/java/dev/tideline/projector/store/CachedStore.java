package dev.tideline.projector.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.MessageLite;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The written state of a partition, with its busiest rows kept decoded. Writing needs the caller's exclusive lock. */
public final class CachedStore implements Rows {
    private static final int ENTRY_OVERHEAD_BYTES = 200;

    private final ByteStore store;
    private final Cache<Key, Optional<MessageLite>> cache;

    public CachedStore(ByteStore store, long cacheBytes) {
        this.store = store;
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .weigher((Key key, Optional<MessageLite> row) -> ENTRY_OVERHEAD_BYTES
                        + 3 * row.map(MessageLite::getSerializedSize).orElse(0))
                .build();
    }

    @Override
    @SuppressWarnings("unchecked") // A key's tag fixes the type of its row.
    public <V extends MessageLite> @Nullable V find(Table<V> table, Key key) {
        return table.cached
                ? (V) cache.get(key, absent -> Optional.ofNullable(load(table, key)))
                        .orElse(null)
                : load(table, key);
    }

    @Override
    public <V extends MessageLite> void scan(
            Table<V> table, Key from, Key to, Order order, BiPredicate<Key, V> visitor) {
        store.scan(from, to, order, (key, value) -> visitor.test(key, table.decoder.apply(value)));
    }

    byte @Nullable [] encoded(Key key) {
        return store.get(key);
    }

    void write(Key key, @Nullable MessageLite row, boolean cached) {
        store.write(key, row == null ? null : row.toByteArray());
        if (cached) {
            cache.put(key, Optional.ofNullable(row));
        } else if (row == null) {
            cache.invalidate(key);
        }
    }

    private <V extends MessageLite> @Nullable V load(Table<V> table, Key key) {
        byte[] value = store.get(key);
        return value == null ? null : table.decoder.apply(value);
    }
}
