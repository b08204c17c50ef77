package dev.tideline.gateway.log;

import dev.tideline.gateway.store.EventStore;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Windows;
import dev.tideline.kafka.Worker;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;

/** Gives back the disk of events that have left both windows or the topic, and of text that was erased. */
public final class Trimmer implements AutoCloseable {
    private final LocalLog local;
    private final EventStore store;
    private final Admin admin;
    private final LogSettings log;
    private final Windows windows;
    private final Clock clock;
    private final Worker worker;
    private volatile long oldestKeptMs = Long.MAX_VALUE;

    public Trimmer(
            LocalLog local,
            EventStore store,
            Admin admin,
            LogSettings log,
            Windows windows,
            Clock clock,
            MeterRegistry meters) {
        this.local = local;
        this.store = store;
        this.admin = admin;
        this.log = log;
        this.windows = windows;
        this.clock = clock;
        Gauge.builder("tideline.log.oldest.seconds", () -> Math.max(0, clock.millis() - oldestKeptMs) / 1000.0)
                .description("Age of the oldest event in Kafka, on the served partition that keeps least")
                .register(meters);
        worker = new Worker("tideline-trimmer", this::round, () -> {});
        worker.startAfter(log.firstUpkeepDelay());
    }

    @Override
    public void close() {
        worker.close();
    }

    private Duration round() {
        local.partitions().stream()
                .filter(PartitionLog::isServing)
                .mapToLong(this::trim)
                .filter(oldest -> oldest > 0)
                .max()
                .ifPresent(oldest -> oldestKeptMs = oldest);
        store.compactor().compactIfOlderThan(log.erasureStep(), clock.instant());
        return log.upkeepInterval();
    }

    /** Returns the time of the partition's oldest record in Kafka, or -1 if it has none. */
    private long trim(PartitionLog partition) {
        boolean cut = Offsets.start(admin, partition.partition()) > 0;
        long oldestMs = KafkaClients.result(Offsets.look(admin, partition.partition(), OffsetSpec.forTimestamp(0)))
                .timestamp();
        // What size retention has taken from Kafka goes here too, or this disk would have no bound.
        long sinceMs = Math.max(clock.millis() - windows.longest().toMillis(), cut ? oldestMs : 0);
        for (TenantLog tenant : partition.tenants()) {
            long head = tenant.head();
            long newest = head - windows.stream().keepEvents() + 1;
            long firstKept = newest > tenant.floor() ? Math.min(newest, tenant.firstSince(sinceMs, head)) : 0;
            if (firstKept > tenant.floor()) {
                partition.trim(tenant, firstKept);
            }
        }
        return oldestMs;
    }
}
