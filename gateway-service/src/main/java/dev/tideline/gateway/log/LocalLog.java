package dev.tideline.gateway.log;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.kafka.LogSettings;
import dev.tideline.transport.capacity.Capacity;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** The partitions that this gateway serves. */
public final class LocalLog implements ApplicationListener<ContextClosedEvent> {
    private final Map<Integer, PartitionLog> partitions = new TreeMap<>();
    private final EventStore store;
    private final Capacity capacity;
    private final LogSettings settings;
    private volatile boolean stopping;

    public LocalLog(EventStore store, String topicId, List<Integer> served, LogSettings settings, Capacity capacity) {
        this.store = store;
        this.capacity = capacity;
        this.settings = settings;
        served.forEach(number -> partitions.put(number, new PartitionLog(store, topicId, number, capacity.calls())));
    }

    public Collection<PartitionLog> partitions() {
        return partitions.values();
    }

    public PartitionLog partitionOf(String tenant) {
        int number = settings.partitionOf(tenant);
        PartitionLog partition = partitions.get(number);
        if (stopping) {
            throw shuttingDown();
        }
        if (partition == null) {
            throw Code.UNAVAILABLE.because(
                    "the tenant is on partition " + number + ", and this gateway serves " + partitions.keySet());
        }
        return partition;
    }

    public @Nullable TenantLog tenant(String id) {
        PartitionLog partition = partitions.get(settings.partitionOf(id));
        return partition == null ? null : partition.tenant(id);
    }

    /** Does what the tailer has time for between two polls, and tells whether more is left. */
    boolean keepUp(Duration time) {
        store.makeRoomFor(capacity.usedBytes());
        long deadlineNanos = System.nanoTime() + time.toNanos();
        boolean more = true;
        while (more && System.nanoTime() - deadlineNanos < 0) {
            more = false;
            for (PartitionLog partition : partitions.values()) {
                more |= partition.eraseOneBlock();
            }
        }
        return more;
    }

    /** Ends streams and long polls first, because the web server waits for them before it stops. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        stopping = true;
        partitions
                .values()
                .forEach(partition ->
                        partition.tenants().forEach(log -> log.watchers().close(caller -> shuttingDown())));
    }

    private static Refusal shuttingDown() {
        return Code.UNAVAILABLE.because("the server is shutting down: reconnect");
    }
}
