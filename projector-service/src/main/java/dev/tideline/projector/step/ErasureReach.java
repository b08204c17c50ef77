package dev.tideline.projector.step;

import dev.tideline.runtime.event.Erasures;
import dev.tideline.v1.Envelope;
import java.util.HashMap;
import java.util.Map;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Which events of one tenant some erasure orders reach. */
public final class ErasureReach {
    public static final long NONE = Long.MAX_VALUE;

    private final Roaring64NavigableMap seqs = new Roaring64NavigableMap();

    /** An order reaches only the events before it, as an id can be used again. */
    private final Map<String, Long> subjectsBefore = new HashMap<>();

    private long searchBefore;

    public void add(Envelope order) {
        order.getErasure().getSeqsList().forEach(seqs::addLong);
        Erasures.subject(order.getErasure())
                .ifPresent(subject -> subjectsBefore.merge(subject, order.getSeq(), Math::max));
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
        boolean reached = seqs.contains(event.getSeq())
                || Erasures.subjectsOf(event).stream()
                        .anyMatch(subject -> event.getSeq() < subjectsBefore.getOrDefault(subject, 0L));
        return reached && !Erasures.strip(event).equals(event);
    }
}
