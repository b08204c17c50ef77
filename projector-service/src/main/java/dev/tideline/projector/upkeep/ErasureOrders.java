package dev.tideline.projector.upkeep;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.ErasureReach;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.HashMap;
import java.util.Map;

/** The erasures of one round, and what they make of each earlier event. */
final class ErasureOrders {
    /** By tenant, then by lineage. */
    private final Map<String, Map<String, Reach>> tenants = new HashMap<>();

    private long sinceMs = Long.MAX_VALUE;

    private static final class Reach {
        final ErasureReach stripped = new ErasureReach();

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
        reach.stripped.add(order);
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
        return reach.stripped.strips(event) ? Fate.STRIP : Fate.KEEP;
    }
}
