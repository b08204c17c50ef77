package dev.tideline.projector.repeat;

import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.rows.KeyDay;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sweeps the idempotency keys of the days that have ended, with their responses. */
public final class ExpiredKeys {
    private List<KeyDay> sweptFor = List.of();

    /** Where the last pass stopped, so that the next need not step over its tombstones. */
    private Key resume = Key.ROOT;

    public void sweep(Overlay overlay, Budget budget) {
        Snapshot snapshot = new Snapshot(overlay, budget);
        Slot<IdempotencyRow> uses = snapshot.in(IdempotencyKey.USES);
        List<KeyDay> days = KeyDays.of(snapshot);
        if (!days.equals(sweptFor)) {
            sweptFor = days;
            resume = uses.key();
        }
        List<Key> expired = new ArrayList<>();
        for (int index = 0; index < days.size() && !budget.isSpent(); index++) {
            Key live = uses.at(days.get(index).getNumber()).key();
            if (resume.compareTo(live) < 0) {
                uses.scan(resume, (key, use) -> key.compareTo(live) < 0 && take(key, use, expired, budget));
            }
            if (!budget.isSpent()) {
                resume = resume.orLater(live.end());
            }
        }
        expired.forEach(key -> overlay.delete(key, budget));
    }

    private boolean take(Key key, IdempotencyRow use, List<Key> expired, Budget budget) {
        Stream.concat(Stream.of(use.getWholeResponseKey(), use.getKeptKey()), use.getKeptRecordKeysList().stream())
                .filter(kept -> !kept.isEmpty())
                .forEach(kept -> expired.add(new Key(kept.toByteArray())));
        expired.add(key);
        resume = key;
        budget.charge(Budget.EVENT * (1L + use.getKeptRecordKeysCount()));
        return !budget.isSpent();
    }
}
