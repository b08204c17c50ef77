package dev.tideline.projector.store;

import com.google.protobuf.Empty;
import dev.tideline.runtime.disk.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;

/**
 * Shows that a store has missed deletions. Compaction drops the changelog's tombstones after a time, oldest first, and a
 * store that was away for longer never sees them. So each write that deletes also replaces this row, ahead of all else:
 * a store that lacks any tombstone lacks this one's, and has two.
 */
public final class Canary {
    /** Its tag sorts before every other. */
    private static final Table<Empty> ROWS = Table.uncached('!', Empty.getDefaultInstance());

    private long number;

    public Canary(ByteStore store) {
        number = numbersIn((prefix, visitor) -> store.scan(prefix, prefix.end(), visitor)).stream()
                .findFirst()
                .orElse(0L);
    }

    /** {@code scan} visits a store's rows below a prefix. */
    public static boolean showsMissedDeletions(BiConsumer<Key, BiPredicate<Key, byte[]>> scan) {
        return numbersIn(scan).size() > 1;
    }

    /** A store gets its first canary before it has anything to delete. */
    public void tend(Overlay changes) {
        if (number == 0 || changes.deletesAny()) {
            Slot<Empty> rows = Cut.uncharged(changes).in(ROWS);
            changes.delete(rows.at(number));
            changes.put(rows.at(++number), Empty.getDefaultInstance());
        }
    }

    private static List<Long> numbersIn(BiConsumer<Key, BiPredicate<Key, byte[]>> scan) {
        List<Long> numbers = new ArrayList<>();
        scan.accept(Key.ROOT.tag(ROWS.tag), (key, row) -> numbers.add(key.lastNumber()) && numbers.size() < 2);
        return numbers;
    }
}
