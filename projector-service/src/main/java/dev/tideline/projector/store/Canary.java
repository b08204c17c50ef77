package dev.tideline.projector.store;

import com.google.protobuf.Empty;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;

/**
 * Shows that a store has missed deletions. Compaction drops the changelog's tombstones after a time, oldest first, and a
 * store that was away for longer never sees them. So each write that deletes also replaces a row ahead of all else, and one after: a store that lacks any tombstone lacks one of theirs, and has that row twice.
 */
public final class Canary {
    /** Their tags sort before and after every other. */
    private static final List<Table<Empty>> TABLES = List.of(
            Table.uncached('!', Empty.getDefaultInstance()), Table.uncached('\u007f', Empty.getDefaultInstance()));

    private long number;

    public Canary(ByteStore store) {
        number =
                numbersIn(
                                TABLES.get(0),
                                (prefix, visitor) -> store.scan(prefix, prefix.end(), Order.ASCENDING, visitor))
                        .stream()
                        .findFirst()
                        .orElse(0L);
    }

    /** {@code scan} visits a store's rows below a prefix. */
    public static boolean showsMissedDeletions(BiConsumer<Key, BiPredicate<Key, byte[]>> scan) {
        return TABLES.stream().anyMatch(table -> numbersIn(table, scan).size() > 1);
    }

    /** A store gets its first canary before it has anything to delete. */
    public void tend(Overlay changes) {
        if (number == 0 || changes.deletesAny()) {
            for (Table<Empty> table : TABLES) {
                Slot<Empty> rows = Snapshot.uncharged(changes).in(table);
                changes.delete(rows.at(number));
                changes.put(rows.at(number + 1), Empty.getDefaultInstance());
            }
            number++;
        }
    }

    private static List<Long> numbersIn(Table<Empty> table, BiConsumer<Key, BiPredicate<Key, byte[]>> scan) {
        List<Long> numbers = new ArrayList<>();
        scan.accept(Key.ROOT.tag(table.tag), (key, row) -> numbers.add(key.lastNumber()) && numbers.size() < 2);
        return numbers;
    }
}
