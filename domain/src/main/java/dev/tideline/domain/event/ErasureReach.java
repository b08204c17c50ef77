package dev.tideline.domain.event;

import dev.tideline.v1.Envelope;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Which events of one tenant some erasure orders reach. */
public final class ErasureReach {
    public static final long NONE = Long.MAX_VALUE;

    private final Roaring64NavigableMap seqs = new Roaring64NavigableMap();

    private final ErasedSubjects subjects = new ErasedSubjects();

    private long searchBefore;

    public void add(Envelope order) {
        order.getErasure().getSeqsList().forEach(seqs::addLong);
        subjects.add(order);
        if (Erasures.needsSearch(order.getErasure())) {
            searchBefore = Math.max(searchBefore, order.getSeq());
        }
    }

    /** The first event from a seq on that may lose more than its payload, or {@link #NONE}. */
    public long nextCandidate(long seq) {
        if (seq < searchBefore) {
            return seq;
        }
        long earlier = seqs.rankLong(seq - 1);
        return earlier < seqs.getLongCardinality() ? seqs.select(earlier) : NONE;
    }

    /** Whether the event is reached, and has something to lose. */
    public boolean strips(Envelope event) {
        boolean reached = seqs.contains(event.getSeq()) || subjects.reach(event);
        return reached && !Erasures.strip(event).equals(event);
    }
}
