package dev.tideline.gateway.store;

import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Changes that reach the store together. */
public final class StoreBatch {
    private final WriteBatch rows;
    private final List<BlockKey> changedBlocks = new ArrayList<>();
    private final List<Key> clearedPrefixes = new ArrayList<>();

    private final List<Runnable> followUps = new ArrayList<>();

    private interface Step {
        void run() throws RocksDBException;
    }

    StoreBatch(WriteBatch rows) {
        this.rows = rows;
    }

    public void put(Key key, byte[] value) {
        add(() -> rows.put(key.bytes(), value));
    }

    public void delete(Key key) {
        add(() -> rows.delete(key.bytes()));
    }

    public void clear(Key prefix) {
        add(() -> rows.deleteRange(prefix.bytes(), prefix.end().bytes()));
        clearedPrefixes.add(prefix);
    }

    void append(Key key, byte[] value) {
        add(() -> rows.merge(key.bytes(), value));
    }

    void whenWritten(Runnable followUp) {
        followUps.add(followUp);
    }

    List<Runnable> followUps() {
        return followUps;
    }

    List<BlockKey> changedBlocks() {
        return changedBlocks;
    }

    List<Key> clearedPrefixes() {
        return clearedPrefixes;
    }

    private static void add(Step step) {
        try {
            step.run();
        } catch (RocksDBException e) {
            throw new IllegalStateException("The gateway's cache failed", e);
        }
    }
}
