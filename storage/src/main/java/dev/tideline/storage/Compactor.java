package dev.tideline.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.LevelMetaData;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileMetaData;

/** Rewrites a database's files on a schedule that survives restarts. Until then they hold what was overwritten. */
public final class Compactor implements AutoCloseable {
    /** A standby may get a change this late. It is the whole deadline, as one that is later still is rebuilt. */
    private static final int PERIODS_OF_LAG = 8;

    private final CompactRangeOptions options =
            new CompactRangeOptions().setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
    private final RocksDB db;
    private final ColumnFamilyHandle family;
    private final Settled settled;
    private final Path stamp;
    private long compactedSequence = -1;
    private boolean closed;

    public interface Settled {
        /** Whether no row from one stored key to another has been overwritten or deleted since a time. */
        boolean between(Key first, Key last, Instant since);
    }

    public Compactor(RocksDB db, ColumnFamilyHandle family) {
        this(db, family, (first, last, since) -> false);
    }

    /** It leaves the files of settled rows alone. */
    public Compactor(RocksDB db, ColumnFamilyHandle family, Settled settled) {
        this.settled = settled;
        this.db = db;
        this.family = family;
        stamp = Path.of(db.getName(), "last-compacted");
    }

    public synchronized void compactIfOlderThan(Duration age, Instant now) {
        if (closed || db.getLatestSequenceNumber() == compactedSequence) {
            return;
        }
        try {
            Instant last =
                    Files.exists(stamp) ? Files.getLastModifiedTime(stamp).toInstant() : Instant.EPOCH;
            // A stamp far ahead was made before the clock was set back.
            if (Duration.between(last, now).abs().compareTo(age) < 0) {
                return;
            }
            long sequence = db.getLatestSequenceNumber();
            compactUnsettled(last.isAfter(now) ? Instant.EPOCH : last.minus(age.multipliedBy(PERIODS_OF_LAG)));
            Files.write(stamp, new byte[0]);
            Files.setLastModifiedTime(stamp, FileTime.from(now));
            compactedSequence = sequence;
        } catch (IOException | RocksDBException e) {
            throw new IllegalStateException("Cannot compact " + db.getName(), e);
        }
    }

    private void compactUnsettled(Instant since) throws RocksDBException {
        List<SstFileMetaData> oldestLevel = db.getColumnFamilyMetaData(family).levels().stream()
                .filter(level -> level.level() > 0 && !level.files().isEmpty())
                .reduce((upper, lower) -> lower)
                .map(LevelMetaData::files)
                .orElse(List.of());
        Key settledThrough = null;
        for (SstFileMetaData file : oldestLevel) {
            Key first = new Key(file.smallestKey());
            Key last = new Key(file.largestKey());
            if (settledThrough != null && settled.between(settledThrough, last, since)) {
                settledThrough = last;
            } else if (settled.between(first, last, since)) {
                db.compactRange(family, after(settledThrough), first.bytes(), options);
                settledThrough = last;
            }
        }
        db.compactRange(family, after(settledThrough), null, options);
    }

    private static byte @Nullable [] after(@Nullable Key key) {
        return key == null ? null : key.next().bytes();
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
