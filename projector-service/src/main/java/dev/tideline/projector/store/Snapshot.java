package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One consistent state of a partition, and the budget that reading it draws on. */
public record Snapshot(Rows rows, Budget budget) {
    /** A cached row is seldom decoded, so it is charged this share of its bytes. */
    private static final int CACHED_SHARE = 16;

    /** For reads that are bounded in some other way, and whose cost may differ from one run to the next. */
    public static Snapshot uncharged(Rows rows) {
        return new Snapshot(rows, Budget.slice(Long.MAX_VALUE));
    }

    /** A table that belongs to the partition and not to one tenant. */
    public <V extends MessageLite> Slot<V> in(Table<V> table) {
        return new Slot<>(this, table, Key.ROOT.tag(table.tag));
    }

    /** A table within a tenant's space. */
    public <V extends MessageLite> Slot<V> in(Key space, Table<V> table) {
        return new Slot<>(this, table, space.tag(table.tag));
    }

    /** Visits the keys in {@code [from, to)}, of any tables, without decoding their rows. */
    public void scanKeys(Key from, Key to, Predicate<Key> visitor) {
        scan(Table.UNDECODED, from, to, (key, row) -> visitor.test(key));
    }

    /** For rows that the sweeper may shrink, as a second run must be charged the same. */
    public <V extends MessageLite> void scanWeighed(
            Table<V> table, Key from, Key to, Order order, ToIntFunction<V> weight, BiPredicate<Key, V> visitor) {
        budget.charge(Budget.SEEK);
        rows.scan(table, from, to, order, (key, row) -> {
            budget.charge(Budget.READ + (long) weight.applyAsInt(row));
            return visitor.test(key, row);
        });
    }

    <V extends MessageLite> @Nullable V find(Table<V> table, Key key) {
        V row = rows.find(table, key);
        budget.charge(Budget.READ + (row == null ? 0 : row.getSerializedSize() / (table.cached ? CACHED_SHARE : 1)));
        return row;
    }

    <V extends MessageLite> void scan(Table<V> table, Key from, Key to, BiPredicate<Key, V> visitor) {
        budget.charge(Budget.SCAN);
        rows.scan(table, from, to, Order.ASCENDING, (key, row) -> {
            budget.charge(Budget.READ + key.bytes().length + row.getSerializedSize());
            return visitor.test(key, row);
        });
    }
}
