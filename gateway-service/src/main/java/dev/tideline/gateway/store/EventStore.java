package dev.tideline.gateway.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.protobuf.ByteString;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.rows.Route;
import dev.tideline.storage.Compactor;
import dev.tideline.storage.Key;
import dev.tideline.storage.Ranges;
import dev.tideline.storage.RocksLibrary;
import dev.tideline.transport.capacity.Capacity;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.StringAppendOperator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The gateway's RocksDB. It has no write-ahead log: a crash loses the newest batches together with their offsets, and
 * Kafka gives them again.
 */
public final class EventStore implements AutoCloseable {
    private static final long MEGABYTE = 1024 * 1024;

    private final Options options;
    private final WriteOptions unlogged;
    /** Blocks are cached decoded, so RocksDB keeps its own cache for the index. */
    private final ReadOptions uncached;

    private final RocksDB db;
    private final Compactor compactor;
    private final Cache<BlockKey, Block> blocks;
    private final long cacheBytes;
    /** Blocks share their routes, so a walk that leaps between blocks judges ones that the CPU has at hand. */
    private final LoadingCache<ByteString, Route> routes = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(4 * MEGABYTE)
            .weigher((ByteString encoded, Route route) -> 400 + 2 * encoded.size())
            .build(encoded -> Wire.decode(Route.parser(), encoded));

    /** The blocks of a term, for {@link Postings}. A bitmap never changes, and may list blocks that have gone. */
    private final Cache<Key, RoaringBitmap> listings = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(16 * MEGABYTE)
            .weigher((Key key, RoaringBitmap listed) -> 400 + key.bytes().length + listed.getSizeInBytes())
            .build();

    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
    private boolean closed;
    private long allowedBytes;

    private interface Access<T> {
        T with(RocksDB db) throws RocksDBException;
    }

    public EventStore(Path directory, long cacheBytes) {
        RocksLibrary.load(directory);
        options = new Options()
                .setCreateIfMissing(true)
                .setMergeOperator(new StringAppendOperator(""))
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(32 * MEGABYTE)
                .setMaxWriteBufferNumber(3)
                // Else Kafka's next fsync may have to wait for a whole file of this.
                .setBytesPerSync(MEGABYTE)
                // Each open file keeps its index and filter in memory.
                .setMaxOpenFiles(256)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(new LRUCache(32 * MEGABYTE))
                        .setFilterPolicy(new BloomFilter(10)));
        unlogged = new WriteOptions().setDisableWAL(true);
        uncached = new ReadOptions().setFillCache(false);
        try {
            db = RocksDB.open(options, directory.resolve("log").toString());
        } catch (RocksDBException e) {
            throw new SetupProblem("Cannot open the gateway's cache in " + directory
                    + " (it is safe to delete when no gateway uses it): " + e.getMessage());
        }
        compactor = new Compactor(db, db.getDefaultColumnFamily());
        this.cacheBytes = Math.min(cacheBytes, Capacity.heapBytes() / 3);
        blocks = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(this.cacheBytes)
                .weigher((BlockKey key, Block block) -> block.weight())
                .build();
    }

    public Compactor compactor() {
        return compactor;
    }

    /** Shrinks the cache of blocks by what open calls hold, as the heap has no room for both at their largest. */
    public void makeRoomFor(long heldBytes) {
        long bytes = Math.max(cacheBytes / 8, cacheBytes - heldBytes / MEGABYTE * MEGABYTE);
        if (bytes != allowedBytes) {
            allowedBytes = bytes;
            blocks.policy().eviction().orElseThrow().setMaximum(bytes);
        }
    }

    public byte @Nullable [] get(Key key) {
        return use(db -> Optional.ofNullable(db.get(uncached, key.bytes()))).orElse(null);
    }

    /** Visits the rows below a prefix in order, while the visitor returns true. */
    public void scan(Key prefix, BiPredicate<Key, byte[]> visitor) {
        scan(prefix, prefix.end(), visitor);
    }

    /** The same, from one key and before another. */
    void scan(Key from, Key to, BiPredicate<Key, byte[]> visitor) {
        use(db -> {
            Ranges.scan(db, db.getDefaultColumnFamily(), from, to, visitor);
            return true;
        });
    }

    /** Applies all that the writer puts in the batch, or none of it. */
    public void write(Consumer<StoreBatch> writer) {
        try (WriteBatch rows = new WriteBatch()) {
            StoreBatch batch = new StoreBatch(rows);
            writer.accept(batch);
            use(db -> {
                db.write(unlogged, rows);
                return true;
            });
            batch.changedBlocks().forEach(blocks::invalidate);
            batch.followUps().forEach(Runnable::run);
            batch.clearedPrefixes()
                    .forEach(prefix ->
                            blocks.asMap().keySet().removeIf(key -> key.blocks().startsWith(prefix)));
        }
    }

    Cache<Key, RoaringBitmap> listings() {
        return listings;
    }

    /** {@code loaded} is told the block's size if it had to be read. */
    Block block(BlockKey key, IntConsumer loaded) {
        return blocks.get(key, absent -> {
            byte[] packed = get(key.row());
            Block block = packed == null ? Block.EMPTY : decode(key.number(), PackedBytes.unpack(packed));
            loaded.accept(block.weight());
            return block;
        });
    }

    boolean isCached(BlockKey key) {
        return blocks.asMap().containsKey(key);
    }

    Block decode(long number, byte[] encoded) {
        return new Block(number, encoded, routes::get);
    }

    /** A closed database would crash the JVM, so every use holds it open. */
    private <T> T use(Access<T> access) {
        lifetime.readLock().lock();
        try {
            if (closed) {
                throw Code.UNAVAILABLE.because("the server is shutting down");
            }
            return access.with(db);
        } catch (RocksDBException e) {
            throw new IllegalStateException("The gateway's cache failed", e);
        } finally {
            lifetime.readLock().unlock();
        }
    }

    @Override
    public void close() {
        compactor.close();
        lifetime.writeLock().lock();
        try {
            closed = true;
            db.close();
            unlogged.close();
            uncached.close();
            options.close();
        } finally {
            lifetime.writeLock().unlock();
        }
    }
}
