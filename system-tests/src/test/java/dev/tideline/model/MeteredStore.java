package dev.tideline.model;

import dev.tideline.projector.store.ByteStore;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import dev.tideline.storage.Ranges;
import dev.tideline.storage.RocksLibrary;
import java.nio.file.Path;
import java.util.function.BiPredicate;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/** A partition's bytes on disk, where they may outgrow the heap. It counts what the engine really does to them. */
final class MeteredStore implements ByteStore, AutoCloseable {
    private final Options options;
    private final WriteOptions unlogged;
    private final RocksDB db;
    long rows;
    long bytes;

    MeteredStore(Path directory) throws RocksDBException {
        RocksLibrary.load(directory);
        options = new Options().setCreateIfMissing(true);
        unlogged = new WriteOptions().setDisableWAL(true);
        db = RocksDB.open(options, directory.resolve("state").toString());
    }

    @Override
    public byte[] get(Key key) {
        try {
            return counted(db.get(key.bytes()));
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor) {
        try {
            Ranges.scan(
                    db,
                    db.getDefaultColumnFamily(),
                    from,
                    to,
                    order,
                    (key, value) -> visitor.test(key, counted(value)));
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void write(Key key, byte[] value) {
        try {
            if (counted(value) == null) {
                db.delete(unlogged, key.bytes());
            } else {
                db.put(unlogged, key.bytes(), value);
            }
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        db.close();
        unlogged.close();
        options.close();
    }

    private byte[] counted(byte[] value) {
        rows++;
        bytes += value == null ? 0 : value.length;
        return value;
    }
}
