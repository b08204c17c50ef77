package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.runtime.disk.Key;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One consistent state of a partition, for reading. */
public interface Cut {
    <V extends MessageLite> @Nullable V find(Table<V> table, Key key);

    /** Visits the rows in {@code [from, to)} in order, while the visitor returns true. The visitor must not write. */
    <V extends MessageLite> void scan(Table<V> table, Key from, Key to, BiPredicate<Key, V> visitor);

    /** A table that belongs to the partition and not to one tenant. */
    default <V extends MessageLite> Slot<V> in(Table<V> table) {
        return new Slot<>(this, table, Key.ROOT.tag(table.tag));
    }

    /** A table within a tenant's space. */
    default <V extends MessageLite> Slot<V> in(Key space, Table<V> table) {
        return new Slot<>(this, table, space.tag(table.tag));
    }
}
