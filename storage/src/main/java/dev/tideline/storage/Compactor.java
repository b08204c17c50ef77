package dev.tideline.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Rewrites a database's files on a schedule that survives restarts. Until then they hold what was overwritten. */
public final class Compactor implements AutoCloseable {
    private final CompactRangeOptions options =
            new CompactRangeOptions().setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
    private final RocksDB db;
    private final ColumnFamilyHandle family;
    private final Path stamp;
    private long compactedSequence = -1;
    private boolean closed;

    public Compactor(RocksDB db, ColumnFamilyHandle family) {
        this.db = db;
        this.family = family;
        stamp = Path.of(db.getName(), "last-compacted");
    }

    public synchronized void compactIfOlderThan(Duration age, Instant now) {
        if (closed || db.getLatestSequenceNumber() == compactedSequence) {
            return;
        }
        try {
            // A stamp far ahead was made before the clock was set back.
            if (Files.exists(stamp)
                    && Duration.between(Files.getLastModifiedTime(stamp).toInstant(), now)
                                    .abs()
                                    .compareTo(age)
                            < 0) {
                return;
            }
            long sequence = db.getLatestSequenceNumber();
            db.compactRange(family, null, null, options);
            Files.write(stamp, new byte[0]);
            Files.setLastModifiedTime(stamp, FileTime.from(now));
            compactedSequence = sequence;
        } catch (IOException | RocksDBException e) {
            throw new IllegalStateException("Cannot compact " + db.getName(), e);
        }
    }

    /** Stops a compaction that is under way. Call it once, before closing the database. */
    @Override
    public void close() {
        options.setCanceled(true);
        synchronized (this) {
            closed = true;
            options.close();
        }
    }
}
