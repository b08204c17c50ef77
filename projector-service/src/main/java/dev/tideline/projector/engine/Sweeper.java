package dev.tideline.projector.engine;

import com.google.protobuf.Empty;
import dev.tideline.projector.repeat.IdempotencyKey;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.rows.Mark;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;

/** Deletes, a little at a time, the rows that nothing can reach any more. It changes no answer, so it may run at any time. */
final class Sweeper {
    /** Reads any row as its key alone. */
    private static final Table<Empty> ANY = Table.uncached('\0', Empty.getDefaultInstance());
    /** An operation's commit time can lag the clock by as long as its batch waits. */
    private static final long CLOCK_MARGIN_MS = Duration.ofHours(1).toMillis();

    // Where the last pass stopped, so that the next need not step over its tombstones.
    private Key garbageResume = Key.ROOT;
    private Key rowResume = Key.ROOT;
    private Key usesResume = Key.ROOT;

    void sweep(Overlay overlay, long nowMs, int budget) {
        sweepGarbage(overlay, budget);
        Slot<IdempotencyRow> uses = IdempotencyKey.uses(overlay);
        Key expiredBefore = IdempotencyKey.expiredBefore(overlay, nowMs - CLOCK_MARGIN_MS);
        Map<Key, IdempotencyRow> expired = new LinkedHashMap<>();
        uses.scan(
                usesResume,
                (key, use) ->
                        key.compareTo(expiredBefore) < 0 && expired.put(key, use) == null && expired.size() < budget);
        expired.forEach((key, use) -> {
            overlay.delete(key);
            if (!use.getWholeResponseKey().isEmpty()) {
                overlay.delete(new Key(use.getWholeResponseKey().toByteArray()));
            }
            usesResume = key;
        });
    }

    private void sweepGarbage(Overlay overlay, int budget) {
        Slot<Mark> garbage = overlay.in(Edit.GARBAGE);
        int left = budget;
        for (Key mark : garbage.rows(garbageResume, budget).keySet()) {
            NavigableMap<Key, Empty> rows = new Slot<>(overlay, ANY, new Key(mark.after(garbage.key())))
                    .rows(mark.equals(garbageResume) ? rowResume : Key.ROOT, left);
            rows.keySet().forEach(overlay::delete);
            left -= rows.size();
            if (left == 0) {
                garbageResume = mark;
                rowResume = rows.lastKey();
                return;
            }
            overlay.delete(mark);
        }
        garbageResume = Key.ROOT;
    }
}
