package dev.tideline.projector.internals;

import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.Merge;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Writes through Streams' changelog, and reads the database directly, with the uncommitted writes laid over it. Streams'
 * own scans have no upper bound and begin by copying the uncommitted range, so their cost follows from earlier work.
 */
final class LoggedStore implements ByteStore {
    private final KeyValueStore<byte[], byte[]> logged;
    private final CommittedRows committed;

    /** A commit replaces them, as a reader that has the old ones may still need them. */
    private volatile Changes uncommitted = new Changes();

    /** A null value is a deletion. */
    private static final class Changes {
        final Map<Key, byte @Nullable []> rows = new HashMap<>();
        final NavigableMap<Key, Boolean> order = new TreeMap<>();
    }

    LoggedStore(KeyValueStore<byte[], byte[]> logged, CommittedRows committed) {
        this.logged = logged;
        this.committed = committed;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        Map<Key, byte @Nullable []> changes = uncommitted.rows;
        return changes.containsKey(key) ? changes.get(key) : committed.get(key);
    }

    @Override
    public void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor) {
        Changes changes = uncommitted;
        Merge.<byte[]>scan(
                order,
                merged -> committed.scan(from, to, order, merged),
                order.keysOf(changes.order, from, to),
                changes.rows::get,
                visitor);
    }

    @Override
    public void write(Key key, byte @Nullable [] value) {
        logged.put(key.bytes(), value);
        if (uncommitted.rows.put(key, value) == null) {
            uncommitted.order.put(key, true);
        }
    }

    /** The database now has every write. */
    void committed() {
        uncommitted = new Changes();
    }
}
