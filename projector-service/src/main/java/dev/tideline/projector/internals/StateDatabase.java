package dev.tideline.projector.internals;

import static java.util.Objects.requireNonNull;

import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.history.RewrittenRows;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.Canary;
import dev.tideline.storage.Compactor;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.springframework.util.FileSystemUtils;

/** Streams' own RocksDB store, with the two things that it does not offer: a commit callback, and compaction on demand. */
public final class StateDatabase extends RocksDBStore {
    private static final String METRICS_SCOPE = "rocksdb";

    private final Set<StateDatabase> openStores;
    private boolean stale;
    private volatile @Nullable Engine engine;
    private @Nullable LoggedStore rows;
    private Runnable onCommit = () -> {};
    private @Nullable ColumnFamilyHandle family;
    private @Nullable Compactor compactor;

    private StateDatabase(Set<StateDatabase> openStores) {
        super(Topics.PROJECTOR_STORE, METRICS_SCOPE);
        this.openStores = openStores;
    }

    public record Supplier(Set<StateDatabase> openStores) implements KeyValueBytesStoreSupplier {
        @Override
        public String name() {
            return Topics.PROJECTOR_STORE;
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return new StateDatabase(openStores);
        }

        @Override
        public String metricsScope() {
            return METRICS_SCOPE;
        }
    }

    /** The database inside Streams' wrappers. */
    public static StateDatabase within(StateStore store) {
        return store instanceof WrappedStateStore<?, ?, ?> wrapper ? within(wrapper.wrapped()) : (StateDatabase) store;
    }

    /** Starts an engine on this database. {@code logged} is the same one inside Streams' wrappers. */
    public Engine serve(KeyValueStore<byte[], byte[]> logged, Function<ByteStore, Engine> engines) {
        if (isStale()) {
            throw new ProcessorStateException(dbDir + " has missed deletions, and will be rebuilt from Kafka");
        }
        rows = new LoggedStore(logged, new CommittedRows(database(), requireNonNull(family)));
        Engine started = engines.apply(rows);
        engine = started;
        return started;
    }

    /** The action runs on Streams' thread, once all that the engine has written is committed. */
    public synchronized void afterEachCommit(Runnable action) {
        onCommit = action;
    }

    /** Waits for the engine's readers. The database may stay open, as a standby. */
    public void stopServing() {
        Engine served = engine;
        if (served != null) {
            served.close();
        }
        engine = null;
    }

    /** Whether it has missed deletions, which only one that is restoring can. It then deletes itself on closing. */
    public synchronized boolean isStale() {
        if (engine == null && openStores.contains(this)) {
            stale |= Canary.showsMissedDeletions(this::scan);
        }
        return stale;
    }

    public Compactor compactor() {
        return requireNonNull(compactor);
    }

    @Override
    protected List<ColumnFamilyHandle> openRocksDB(
            DBOptions options, ColumnFamilyDescriptor main, ColumnFamilyDescriptor... others) {
        List<ColumnFamilyHandle> families = super.openRocksDB(options, main, others);
        family = families.get(0);
        ByteStore committed = new CommittedRows(database(), family);
        compactor = new Compactor(
                database(),
                family,
                (first, last, since) -> RewrittenRows.areSettled(committed, first, last, since.toEpochMilli()));
        openStores.add(this);
        return families;
    }

    /** Streams commits a store after its transaction. */
    @Override
    public synchronized void commit(Map<TopicPartition, Long> changelogOffsets) {
        super.commit(changelogOffsets);
        Engine served = engine;
        if (served != null) {
            requireNonNull(rows).committed();
            served.committed();
            onCommit.run();
        }
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Readers must be out before the monitor is taken.
    public void close() {
        stopServing();
        if (openStores.remove(this)) {
            compactor().close();
        }
        synchronized (this) {
            super.close();
            if (stale && !FileSystemUtils.deleteRecursively(dbDir)) {
                throw new ProcessorStateException("Cannot delete " + dbDir);
            }
            stale = false;
        }
    }

    private void scan(Key prefix, BiPredicate<Key, byte[]> visitor) {
        new CommittedRows(database(), requireNonNull(family)).scan(prefix, prefix.end(), Order.ASCENDING, visitor);
    }

    private RocksDB database() {
        try {
            return (RocksDB) MethodHandles.privateLookupIn(RocksDBStore.class, MethodHandles.lookup())
                    .findVarHandle(RocksDBStore.class, "db", RocksDB.class)
                    .get(this);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Kafka Streams keeps its RocksDB handle elsewhere", e);
        }
    }
}
