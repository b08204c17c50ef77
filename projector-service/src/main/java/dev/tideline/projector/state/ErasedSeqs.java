package dev.tideline.projector.state;

import dev.tideline.domain.event.Erasures;
import dev.tideline.projector.rows.SeqRow;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The seqs that an erasure order lists. */
public final class ErasedSeqs {
    private ErasedSeqs() {}

    /** Those filed below a slot; empty if they are too many to list. */
    public static Optional<List<Long>> filedUnder(Slot<SeqRow> rows) {
        List<Long> seqs = new ArrayList<>();
        rows.scan(
                Garbage.firstLive(rows),
                (key, row) -> seqs.add(row.getSeq()) && seqs.size() < Erasures.MAX_LISTED_SEQS);
        return seqs.size() < Erasures.MAX_LISTED_SEQS ? Optional.of(seqs) : Optional.empty();
    }
}
