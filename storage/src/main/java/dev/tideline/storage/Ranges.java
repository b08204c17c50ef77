package dev.tideline.storage;

import java.util.function.BiPredicate;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** Scans of a RocksDB. */
public final class Ranges {
    private Ranges() {}

    /** Visits the rows in {@code [from, to)} in order, while the visitor returns true. */
    public static void scan(RocksDB db, ColumnFamilyHandle family, Key from, Key to, BiPredicate<Key, byte[]> visitor)
            throws RocksDBException {
        // Without a bound, looking past the last row would step over every tombstone up to the next, and then read
        // that.
        try (Slice upper = new Slice(to.bytes());
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(upper);
                RocksIterator rows = db.newIterator(family, bounded)) {
            rows.seek(from.bytes());
            while (rows.isValid() && visitor.test(new Key(rows.key()), rows.value())) {
                rows.next();
            }
            rows.status();
        }
    }
}
