package dev.tideline.projector.step;

import dev.tideline.runtime.event.Erasures;
import dev.tideline.v1.Envelope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which events of one tenant some erasure orders reach. */
public final class ErasureReach {
    private final Set<Long> seqs = new HashSet<>();
    /** An order reaches only the events before it, as an id can be used again. */
    private final Map<String, Long> subjectsBefore = new HashMap<>();

    public void add(Envelope order) {
        seqs.addAll(order.getErasure().getSeqsList());
        Erasures.subject(order.getErasure())
                .ifPresent(subject -> subjectsBefore.merge(subject, order.getSeq(), Math::max));
    }

    /** The events that are named one by one. */
    public Set<Long> seqs() {
        return seqs;
    }

    public boolean includes(Envelope event) {
        return seqs.contains(event.getSeq())
                || Erasures.subjectsOf(event).stream()
                        .anyMatch(subject -> event.getSeq() < subjectsBefore.getOrDefault(subject, 0L));
    }
}
