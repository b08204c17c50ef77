package dev.tideline.projector.internals;

import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import dev.tideline.storage.Ranges;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Reads the database itself, which holds only what has been committed. */
record CommittedRows(RocksDB db, ColumnFamilyHandle family) implements ByteStore {
    @Override
    public byte @Nullable [] get(Key key) {
        try {
            return db.get(family, key.bytes());
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor) {
        try {
            Ranges.scan(db, family, from, to, order, visitor);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void write(Key key, byte @Nullable [] value) {
        throw new UnsupportedOperationException("A write must go through the changelog");
    }

    private static StoreFailure failure(RocksDBException cause) {
        return new StoreFailure(new ProcessorStateException("The projector's store could not be read", cause));
    }
}
