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
        scan(db, family, from, to, Order.ASCENDING, visitor);
    }

    public static void scan(
            RocksDB db, ColumnFamilyHandle family, Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor)
            throws RocksDBException {
        // Without bounds, looking past the last row would step over every tombstone up to the next.
        try (Slice lower = order == Order.ASCENDING ? null : new Slice(from.bytes());
                Slice upper = new Slice(to.bytes());
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(upper);
                RocksIterator rows =
                        db.newIterator(family, lower == null ? bounded : bounded.setIterateLowerBound(lower))) {
            if (order == Order.ASCENDING) {
                rows.seek(from.bytes());
            } else {
                rows.seekToLast();
            }
            while (rows.isValid() && visitor.test(new Key(rows.key()), rows.value())) {
                if (order == Order.ASCENDING) {
                    rows.next();
                } else {
                    rows.prev();
                }
            }
            rows.status();
        }
    }
}
