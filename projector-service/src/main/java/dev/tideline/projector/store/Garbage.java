package dev.tideline.projector.store;

import dev.tideline.projector.rows.GarbageRow;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ranges of rows that are out of reach, and wait to be swept. Each is filed under the prefix that its rows share. */
public final class Garbage {
    private static final Table<GarbageRow> RANGES = Table.uncached('~', GarbageRow.getDefaultInstance());

    /** Fewer bytes than this go sooner at once than by the sweeper. */
    private static final int FEW_BYTES = 16 * 1024;

    // Where the last sweep stopped, so that the next need not step over its tombstones.
    private Key resumeRange = Key.ROOT;
    private GarbageRow resumeBounds = GarbageRow.getDefaultInstance();
    private Key resumeRow = Key.ROOT;

    /** Leaves every row below the prefix to the sweeper. */
    public static void abandon(Overlay overlay, Snapshot snapshot, Key prefix) {
        overlay.put(rangeOf(snapshot, prefix), GarbageRow.getDefaultInstance());
    }

    /** Deletes a range's rows now if they are few, and else leaves them to the sweeper. It must hold any earlier range. */
    public static void discard(Overlay overlay, Slot<?> prefix, GarbageRow bounds) {
        // What has been swept differs from run to run, so the caller pays the same whatever is found.
        prefix.snapshot().budget().charge(Budget.SCAN + Budget.WRITE);
        Snapshot look = new Snapshot(overlay, Budget.slice(FEW_BYTES));
        List<Key> keys = new ArrayList<>();
        look.scanKeys(
                start(prefix.key(), bounds),
                end(prefix.key(), bounds),
                key -> keys.add(key) && !look.budget().isSpent());
        if (look.budget().isSpent()) {
            overlay.put(rangeOf(look, prefix.key()), bounds);
        } else {
            keys.forEach(overlay::dropGarbage);
        }
    }

    /** The first key below the prefix that is not garbage, where discarded ranges start at the prefix itself. */
    public static Key firstLive(Slot<?> prefix) {
        GarbageRow bounds = boundsOf(prefix);
        return bounds == null ? prefix.key() : end(prefix.key(), bounds);
    }

    /** Whether a key below the prefix has been discarded, though its row may still be there. */
    public static boolean holds(Slot<?> prefix, Key key) {
        GarbageRow bounds = boundsOf(prefix);
        return bounds != null
                && key.compareTo(start(prefix.key(), bounds)) >= 0
                && key.compareTo(end(prefix.key(), bounds)) < 0;
    }

    /** Deletes rows until the budget is spent. */
    public void sweep(Overlay overlay, Budget budget) {
        Snapshot snapshot = new Snapshot(overlay, budget);
        Slot<GarbageRow> ranges = snapshot.in(RANGES);
        for (Map.Entry<Key, GarbageRow> range : ranges.from(resumeRange)) {
            Key prefix = new Key(range.getKey().after(ranges.key()));
            if (!range.getKey().equals(resumeRange) || !range.getValue().equals(resumeBounds)) {
                resumeRange = range.getKey();
                resumeBounds = range.getValue();
                resumeRow = start(prefix, resumeBounds);
            }
            if (sweepRange(overlay, snapshot, end(prefix, resumeBounds))) {
                overlay.delete(resumeRange, budget);
                resumeRange = resumeRange.next();
            }
            if (budget.isSpent()) {
                return;
            }
        }
        resumeRange = Key.ROOT;
    }

    /** Tells whether it reached the end. */
    private boolean sweepRange(Overlay overlay, Snapshot snapshot, Key end) {
        List<Key> keys = new ArrayList<>();
        snapshot.scanKeys(resumeRow, end, key -> {
            snapshot.budget().charge(Budget.WRITE);
            return keys.add(key) && !snapshot.budget().isSpent();
        });
        keys.forEach(overlay::dropGarbage);
        if (keys.isEmpty() || !snapshot.budget().isSpent()) {
            return true;
        }
        resumeRow = keys.get(keys.size() - 1);
        return false;
    }

    private static @Nullable GarbageRow boundsOf(Slot<?> prefix) {
        return rangeOf(Snapshot.uncharged(prefix.snapshot().rows()), prefix.key())
                .find();
    }

    private static Slot<GarbageRow> rangeOf(Snapshot snapshot, Key prefix) {
        Slot<GarbageRow> ranges = snapshot.in(RANGES);
        return ranges.moved(ranges.key().plus(prefix.bytes()));
    }

    private static Key start(Key prefix, GarbageRow bounds) {
        return prefix.plus(bounds.getFrom().toByteArray());
    }

    private static Key end(Key prefix, GarbageRow bounds) {
        return bounds.getBefore().isEmpty()
                ? prefix.end()
                : prefix.plus(bounds.getBefore().toByteArray());
    }
}
