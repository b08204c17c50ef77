package dev.tideline.projector.upkeep;

import dev.tideline.runtime.event.Epochs;
import dev.tideline.runtime.event.Erasures;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The erasures of one round, and what they make of each earlier event. */
final class ErasureOrders {
    /** By tenant, then by lineage. */
    private final Map<String, Map<String, Reach>> tenants = new HashMap<>();

    private long sinceMs = Long.MAX_VALUE;

    private static final class Reach {
        final Set<Long> seqs = new HashSet<>();
        /** An order reaches only the events before it, as an id can be used again. */
        final Map<String, Long> subjectsBefore = new HashMap<>();

        long everythingBefore;
    }

    enum Fate {
        KEEP,
        STRIP,
        REMOVE
    }

    void add(Envelope order) {
        Erasure erasure = order.getErasure();
        Reach reach = tenants.computeIfAbsent(order.getTenant(), tenant -> new HashMap<>())
                .computeIfAbsent(Epochs.lineage(order.getEpoch()), lineage -> new Reach());
        reach.seqs.addAll(erasure.getSeqsList());
        Erasures.subject(erasure).ifPresent(subject -> reach.subjectsBefore.merge(subject, order.getSeq(), Math::max));
        if (erasure.getWholeTenant()) {
            reach.everythingBefore = order.getSeq();
        }
        sinceMs = Math.min(sinceMs, erasure.getSinceMs());
    }

    long sinceMs() {
        return sinceMs;
    }

    boolean concerns(String tenant) {
        return tenants.containsKey(tenant);
    }

    Fate fateOf(Envelope event) {
        Reach reach = tenants.getOrDefault(event.getTenant(), Map.of()).get(Epochs.lineage(event.getEpoch()));
        if (reach == null) {
            return Fate.KEEP;
        }
        if (event.getSeq() < reach.everythingBefore) {
            return Fate.REMOVE;
        }
        boolean reached = reach.seqs.contains(event.getSeq())
                || Erasures.subjectsOf(event).stream()
                        .anyMatch(subject -> event.getSeq() < reach.subjectsBefore.getOrDefault(subject, 0L));
        return reached && !Erasures.strip(event).equals(event) ? Fate.STRIP : Fate.KEEP;
    }
}
