package dev.tideline.projector.streams;

import static java.util.Objects.requireNonNull;

import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.runtime.disk.Compactor;
import dev.tideline.runtime.log.Topics;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;

/** Streams' own RocksDB store, with the two things that it does not offer: word of each commit, and compaction on demand. */
final class StateDatabase extends RocksDBStore {
    private static final String METRICS_SCOPE = "rocksdb";

    private final Set<Compactor> openCompactors;
    private volatile @Nullable Engine engine;
    private @Nullable LoggedStore rows;
    private @Nullable ColumnFamilyHandle family;
    private @Nullable Compactor compactor;

    private StateDatabase(Set<Compactor> openCompactors) {
        super(Topics.PROJECTOR_STORE, METRICS_SCOPE);
        this.openCompactors = openCompactors;
    }

    record Supplier(Set<Compactor> openCompactors) implements KeyValueBytesStoreSupplier {
        @Override
        public String name() {
            return Topics.PROJECTOR_STORE;
        }

        @Override
        public KeyValueStore<Bytes, byte[]> get() {
            return new StateDatabase(openCompactors);
        }

        @Override
        public String metricsScope() {
            return METRICS_SCOPE;
        }
    }

    /** Starts an engine on this database. {@code logged} is the same one inside Streams' wrappers. */
    Engine serve(KeyValueStore<byte[], byte[]> logged, Function<ByteStore, Engine> engines) {
        rows = new LoggedStore(logged, database(), requireNonNull(family));
        Engine started = engines.apply(rows);
        engine = started;
        return started;
    }

    @Override
    protected List<ColumnFamilyHandle> openRocksDB(
            DBOptions options, ColumnFamilyDescriptor main, ColumnFamilyDescriptor... others) {
        List<ColumnFamilyHandle> families = super.openRocksDB(options, main, others);
        family = families.get(0);
        compactor = new Compactor(database(), family);
        openCompactors.add(compactor);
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
        }
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Readers must be out before the monitor is taken.
    public void close() {
        Engine served = engine;
        if (served != null) {
            served.close();
        }
        if (compactor != null && openCompactors.remove(compactor)) {
            compactor.close();
        }
        super.close();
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
