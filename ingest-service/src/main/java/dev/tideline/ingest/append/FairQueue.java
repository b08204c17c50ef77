package dev.tideline.ingest.append;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** One partition's waiting operations. Each tenant's keep their order, and tenants take turns. Not thread-safe. */
final class FairQueue {
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Deque<Lane> turns = new ArrayDeque<>();
    private final long tenantLimit;
    private final long limit;
    private long weight;

    private static final class Lane {
        final Deque<Waiting> operations = new ArrayDeque<>();
        long weight;
    }

    FairQueue(long tenantLimit, long limit) {
        this.tenantLimit = tenantLimit;
        this.limit = limit;
    }

    /** The last quarter of the queue is kept for tenants with nothing in it, so that floods cannot shut them out. */
    boolean offer(Waiting waiting) {
        Lane lane = lanes.get(waiting.tenant());
        if (lane == null ? weight >= limit : (lane.weight >= tenantLimit || weight >= limit - limit / 4)) {
            return false;
        }
        laneWith(waiting).operations.add(waiting);
        return true;
    }

    /** Puts an operation that was taken back at the front of its lane. It has been accepted, so no limit applies. */
    void putBack(Waiting waiting) {
        laneWith(waiting).operations.addFirst(waiting);
    }

    /** Takes operations until they weigh at least {@code batchWeight}, or none is left. */
    List<Waiting> take(int batchWeight) {
        List<Waiting> batch = new ArrayList<>();
        for (long stopAt = weight - batchWeight; weight > stopAt && !turns.isEmpty(); ) {
            Lane lane = turns.remove();
            Waiting next = lane.operations.remove();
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

    /** The operation's lane, with its weight added. */
    private Lane laneWith(Waiting waiting) {
        Lane lane = lanes.computeIfAbsent(waiting.tenant(), tenant -> new Lane());
        if (lane.operations.isEmpty()) {
            turns.add(lane);
        }
        lane.weight += waiting.weight();
        weight += waiting.weight();
        return lane;
    }
}
