package dev.tideline.domain.event;

import dev.tideline.v1.Envelope;
import java.util.HashMap;
import java.util.Map;

/** The subjects that erasure orders name. An order reaches only the events before it, as an id can be used again. */
public final class ErasedSubjects {
    private final Map<String, Long> before = new HashMap<>();

    public void add(Envelope order) {
        Erasures.subject(order.getErasure()).ifPresent(subject -> before.merge(subject, order.getSeq(), Math::max));
    }

    /** Forgets an order, unless a later one names its subject. */
    public void remove(Envelope order) {
        Erasures.subject(order.getErasure()).ifPresent(subject -> before.remove(subject, order.getSeq()));
    }

    public boolean reach(Envelope event) {
        return Erasures.subjectsOf(event).stream()
                .anyMatch(subject -> event.getSeq() < before.getOrDefault(subject, 0L));
    }

    public boolean isEmpty() {
        return before.isEmpty();
    }

    public ErasedSubjects copy() {
        ErasedSubjects copy = new ErasedSubjects();
        copy.before.putAll(before);
        return copy;
    }
}
