package dev.tideline.projector.store;

import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.Iterator;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scan of stored rows, with changes that are held in memory slipped in between them. */
public final class Merge<V> {
    private final Order order;
    private final Iterator<Key> changed;
    private final Function<Key, @Nullable V> changedRow;
    private final BiPredicate<Key, V> visitor;
    private @Nullable Key pending;
    private boolean wanted = true;

    private Merge(
            Order order, Iterator<Key> changed, Function<Key, @Nullable V> changedRow, BiPredicate<Key, V> visitor) {
        this.order = order;
        this.changed = changed;
        this.changedRow = changedRow;
        this.visitor = visitor;
        advance();
    }

    /**
     * Visits the rows of a range in order, while the visitor returns true.
     *
     * @param stored scans the stored rows of the range
     * @param changed the range's changed keys, in order
     * @param changedRow gives null for a deletion
     */
    public static <V> void scan(
            Order order,
            Consumer<BiPredicate<Key, V>> stored,
            Set<Key> changed,
            Function<Key, @Nullable V> changedRow,
            BiPredicate<Key, V> visitor) {
        Merge<V> merge = new Merge<>(order, changed.iterator(), changedRow, visitor);
        stored.accept(merge::takeStored);
        while (merge.wanted && merge.pending != null) {
            merge.takeChanged(merge.pending);
        }
    }

    private boolean takeStored(Key key, V row) {
        while (wanted && pending != null && order.puts(pending, key)) {
            takeChanged(pending);
        }
        if (wanted && key.equals(pending)) {
            takeChanged(key);
        } else if (wanted) {
            wanted = visitor.test(key, row);
        }
        return wanted;
    }

    private void takeChanged(Key key) {
        advance();
        V row = changedRow.apply(key);
        wanted = row == null || visitor.test(key, row);
    }

    private void advance() {
        pending = changed.hasNext() ? changed.next() : null;
    }
}
