package dev.tideline.projector.internals;

import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.Merge;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.storage.Key;
import dev.tideline.storage.Ranges;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Writes through Streams' changelog, and reads the database directly, with the uncommitted writes laid over it. Streams'
 * own scans have no upper bound and begin by copying the uncommitted range, so their cost follows from earlier work.
 */
final class LoggedStore implements ByteStore {
    private final KeyValueStore<byte[], byte[]> logged;
    private final RocksDB db;
    private final ColumnFamilyHandle family;

    /** A null value is a deletion. A commit replaces the map, as a reader that has the old one may still need it. */
    private volatile NavigableMap<Key, byte @Nullable []> uncommitted = new TreeMap<>();

    LoggedStore(KeyValueStore<byte[], byte[]> logged, RocksDB db, ColumnFamilyHandle family) {
        this.logged = logged;
        this.db = db;
        this.family = family;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        NavigableMap<Key, byte @Nullable []> changes = uncommitted;
        try {
            return changes.containsKey(key) ? changes.get(key) : db.get(family, key.bytes());
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void scan(Key from, Key to, BiPredicate<Key, byte[]> visitor) {
        NavigableMap<Key, byte @Nullable []> changes = uncommitted;
        Merge.<byte[]>scan(
                merged -> {
                    try {
                        Ranges.scan(db, family, from, to, merged);
                    } catch (RocksDBException e) {
                        throw failure(e);
                    }
                },
                changes.subMap(from, to).keySet(),
                changes::get,
                visitor);
    }

    @Override
    public void write(Key key, byte @Nullable [] value) {
        logged.put(key.bytes(), value);
        uncommitted.put(key, value);
    }

    /** The database now has every write. */
    void committed() {
        uncommitted = new TreeMap<>();
    }

    private static StoreFailure failure(RocksDBException cause) {
        return new StoreFailure(new ProcessorStateException("The projector's store could not be read", cause));
    }
}
