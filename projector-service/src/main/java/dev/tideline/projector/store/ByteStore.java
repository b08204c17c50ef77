package dev.tideline.projector.store;

import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The ordered store of one partition: RocksDB in production, a map in tests. Its errors are {@link StoreFailure}s. */
public interface ByteStore {
    byte @Nullable [] get(Key key);

    /** Visits the keys in {@code [from, to)} in order, while the visitor returns true. */
    void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor);

    /** A null value deletes. */
    void write(Key key, byte @Nullable [] value);
}
