package dev.tideline.projector.streams;

import dev.tideline.projector.internals.StateDatabase;
import dev.tideline.storage.Compactor;
import dev.tideline.transport.http.Latencies;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The partitions whose active task runs in this process, and every store that it has open, standbys included. */
public final class OwnedPartitions {
    private final Map<Integer, Tenure> tenures = new ConcurrentHashMap<>();
    private final Set<StateDatabase> stores = ConcurrentHashMap.newKeySet();
    final AtomicBoolean resigning = new AtomicBoolean();
    private final Timer lag;
    private final Counter events;

    public OwnedPartitions(MeterRegistry meters) {
        Gauge.builder("tideline.projector.partitions", tenures, Map::size)
                .description("Partitions that this projector owns")
                .register(meters);
        lag = Timer.builder("tideline.projector.lag")
                .description("Time from a batch's append to its processing")
                .serviceLevelObjectives(Latencies.buckets())
                .register(meters);
        events = Counter.builder("tideline.projector.events")
                .description("Events emitted")
                .register(meters);
    }

    public Set<Integer> numbers() {
        return Set.copyOf(tenures.keySet());
    }

    /** The offset before which a partition's operations are committed; 0 if it is no longer owned. */
    public long committedOffset(int partition) {
        Tenure tenure = tenures.get(partition);
        return tenure == null ? 0 : tenure.committedOffset();
    }

    public List<Compactor> compactors() {
        return stores.stream().map(StateDatabase::compactor).toList();
    }

    Set<StateDatabase> stores() {
        return stores;
    }

    Map<Integer, Tenure> tenures() {
        return tenures;
    }

    void recordBatch(long lagMs, int eventCount) {
        lag.record(Math.max(0, lagMs), TimeUnit.MILLISECONDS);
        events.increment(eventCount);
    }
}
