package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One consistent state of a partition. Subjects read it through a {@link Snapshot}, which charges them for it. */
public interface Rows {
    <V extends MessageLite> @Nullable V find(Table<V> table, Key key);

    /** Visits the rows in {@code [from, to)} in order, while the visitor returns true. The visitor must not write. */
    <V extends MessageLite> void scan(Table<V> table, Key from, Key to, Order order, BiPredicate<Key, V> visitor);
}
