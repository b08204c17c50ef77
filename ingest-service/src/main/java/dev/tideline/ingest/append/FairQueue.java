package dev.tideline.ingest.append;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.BiConsumer;

/** One partition's waiting operations. Each tenant's keep their order, and tenants take turns. Not thread-safe. */
final class FairQueue {
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Deque<Lane> turns = new ArrayDeque<>();
    private final long tenantLimit;
    private final long limit;
    private long weight;

    private static final class Lane {
        final Deque<PendingOperation> operations = new ArrayDeque<>();
        long weight;
    }

    FairQueue(long tenantLimit, long limit) {
        this.tenantLimit = tenantLimit;
        this.limit = limit;
    }

    /** The last quarter of the queue is kept for tenants with nothing in it, so that floods cannot shut them out. */
    boolean offer(PendingOperation waiting) {
        Lane lane = lanes.get(waiting.tenant());
        if (lane == null ? weight >= limit : (lane.weight >= tenantLimit || weight >= limit - limit / 4)) {
            return false;
        }
        if (lane == null) {
            turns.add(laneOf(waiting));
        }
        add(waiting, Deque::addLast);
        return true;
    }

    /**
     * Puts an operation back at the head of its lane. It has been accepted, so no limit applies. Its tenant goes next
     * unless it led the batch, so that one who fills the projector's batch, or waits for a job, shuts nobody out.
     */
    void putBack(PendingOperation waiting, boolean led) {
        Lane lane = laneOf(waiting);
        turns.remove(lane);
        if (led) {
            turns.addLast(lane);
        } else {
            turns.addFirst(lane);
        }
        add(waiting, Deque::addFirst);
    }

    /** Takes all the operations of the tenants that have less than this waiting. */
    List<PendingOperation> takeLight(int laneWeight, int batchWeight) {
        List<PendingOperation> batch = new ArrayList<>();
        long stopAt = weight - batchWeight;
        for (Iterator<Lane> next = turns.iterator(); next.hasNext() && weight > stopAt; ) {
            Lane lane = next.next();
            if (lane.weight < laneWeight) {
                next.remove();
                lanes.remove(lane.operations.element().tenant());
                weight -= lane.weight;
                batch.addAll(lane.operations);
            }
        }
        return batch;
    }

    /** Takes operations until they weigh at least {@code batchWeight}, or none is left. */
    List<PendingOperation> take(int batchWeight) {
        List<PendingOperation> batch = new ArrayList<>();
        for (long stopAt = weight - batchWeight; weight > stopAt && !turns.isEmpty(); ) {
            Lane lane = turns.remove();
            PendingOperation next = lane.operations.remove();
            batch.add(next);
            lane.weight -= next.weight();
            weight -= next.weight();
            if (lane.operations.isEmpty()) {
                lanes.remove(next.tenant());
            } else {
                turns.add(lane);
            }
        }
        return batch;
    }

    LongSummaryStatistics laneWeights() {
        return turns.stream().mapToLong(lane -> lane.weight).summaryStatistics();
    }

    long weight() {
        return weight;
    }

    private Lane laneOf(PendingOperation waiting) {
        return lanes.computeIfAbsent(waiting.tenant(), tenant -> new Lane());
    }

    private void add(PendingOperation waiting, BiConsumer<Deque<PendingOperation>, PendingOperation> end) {
        Lane lane = laneOf(waiting);
        end.accept(lane.operations, waiting);
        lane.weight += waiting.weight();
        weight += waiting.weight();
    }
}
