package dev.tideline.storage;

import java.util.NavigableMap;
import java.util.NavigableSet;

/** The direction of a scan. */
public enum Order {
    ASCENDING,
    DESCENDING;

    /** The keys of a sorted map that lie in {@code [from, to)}, in this order. */
    public NavigableSet<Key> keysOf(NavigableMap<Key, ?> rows, Key from, Key to) {
        NavigableSet<Key> keys = rows.navigableKeySet().subSet(from, true, to, false);
        return this == ASCENDING ? keys : keys.descendingSet();
    }

    public boolean puts(Key earlier, Key later) {
        return this == ASCENDING ? earlier.compareTo(later) < 0 : earlier.compareTo(later) > 0;
    }
}
