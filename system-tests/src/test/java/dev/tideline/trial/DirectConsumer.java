package dev.tideline.trial;

import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.schemas.EnvelopeSerde;
import dev.tideline.trial.History.Logged;
import dev.tideline.v1.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads the events topic as a service would, through all the faults, and notes each record in its tenant's history. */
final class DirectConsumer implements AutoCloseable {
    private final Map<String, History> histories;
    private final Consumer<String, Envelope> consumer;
    private final Worker worker;

    DirectConsumer(Site site, List<Tenant> tenants) {
        histories = tenants.stream().collect(Collectors.toMap(tenant -> tenant.id, tenant -> tenant.history));
        Properties settings = new Properties();
        settings.putAll(site.kafka());
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, 3_000);
        consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new EnvelopeSerde().deserializer());
        consumer.assign(Topics.partitions(Topics.EVENTS, site.partitions()));
        worker = new Worker(
                "direct-consumer",
                this::poll,
                () -> consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO)));
        worker.start();
    }

    /** Whether it has every acknowledged seq, and a redaction for every erasure. */
    boolean hasAll() {
        return histories.values().stream().allMatch(history -> {
            Set<String> redacted = history.topic().stream()
                    .filter(Logged::redaction)
                    .map(Logged::objectId)
                    .collect(Collectors.toSet());
            return history.topic().stream().mapToLong(Logged::seq).max().orElse(0) >= history.lastSeq()
                    && history.writes().stream()
                            .allMatch(write -> !(write.act() instanceof History.Erase erase)
                                    || redacted.contains(erase.objectId()));
        });
    }

    @Override
    public void close() {
        worker.close();
    }

    private Duration poll() {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> {
            Envelope event = record.value();
            histories
                    .get(event.getTenant())
                    .topic()
                    .add(new Logged(
                            event.getSeq(),
                            event.getType(),
                            event.getAtMs(),
                            event.getRequestId(),
                            event.getObjectIdsCount() == 0 ? "" : event.getObjectIds(0),
                            event.getRedacted()));
        });
        return Duration.ZERO;
    }
}
