package dev.tideline.projector.upkeep;

import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.wire.Wire;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.projector.streams.EventRecords;
import dev.tideline.projector.streams.OwnedPartitions;
import dev.tideline.v1.Envelope;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Carries out erasure orders on the events topic: it reads the originals back and writes each again under its own key,
 * stripped, for compaction to do the rest. So the write path keeps no index of what may one day be erased. Writing a
 * redaction twice is harmless, and an order is deleted from its topic only after its redactions.
 */
public final class Scrubber implements AutoCloseable {
    private static final Duration POLL = Duration.ofSeconds(1);
    /** Encoded. Held, they take up to three times as much. */
    private static final int ORDER_BYTES_A_ROUND = 8 * 1024 * 1024;

    private static final int ORDER_OVERHEAD_BYTES = 32;
    /** A round is followed by a pause this many times its length, which keeps scanning to a small share of a core. */
    private static final int REST_FACTOR = 20;

    private final KafkaClients kafka;
    private final Admin admin;
    private final LogSettings log;
    private final OwnedPartitions owned;
    private final Clock clock;
    private final Consumer<byte[], byte[]> orders;
    private final Worker worker;
    private volatile long oldestOrderMs = Long.MAX_VALUE;
    private final Map<TopicPartition, Long> deletedBefore = new HashMap<>();
    private Set<Integer> assigned = Set.of();

    public Scrubber(
            KafkaClients kafka,
            Admin admin,
            LogSettings log,
            OwnedPartitions owned,
            Clock clock,
            MeterRegistry meters) {
        this.kafka = kafka;
        this.admin = admin;
        this.log = log;
        this.owned = owned;
        this.clock = clock;
        Properties overrides = new Properties();
        overrides.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        orders = kafka.consumer(new ByteArrayDeserializer(), overrides);
        Gauge.builder("tideline.erasure.pending.seconds", () -> Math.max(0, clock.millis() - oldestOrderMs) / 1000.0)
                .description("Age of the oldest erasure order that is being carried out")
                .register(meters);
        worker = new Worker(
                "tideline-scrubber",
                this::round,
                () -> orders.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO)));
        worker.start();
    }

    @Override
    public void close() {
        worker.close();
    }

    private Duration round() {
        Set<Integer> numbers = owned.numbers();
        if (!numbers.equals(assigned)) {
            // Starts again from the oldest order left.
            orders.unsubscribe();
            orders.assign(numbers.stream()
                    .map(number -> new TopicPartition(Topics.ERASURES, number))
                    .toList());
        }
        assigned = Set.of();
        Map<Integer, ErasureOrders> byPartition = numbers.isEmpty() ? Map.of() : readOrders();
        Duration rest = numbers.isEmpty() ? POLL : Duration.ZERO;
        if (!byPartition.isEmpty()) {
            Instant start = clock.instant();
            byPartition.forEach((partition, taken) -> scrub(new TopicPartition(Topics.EVENTS, partition), taken));
            oldestOrderMs = Long.MAX_VALUE;
            rest = Duration.between(start, clock.instant()).multipliedBy(REST_FACTOR);
        }
        orders.assignment().forEach(this::deleteDone);
        assigned = numbers;
        return Collections.min(List.of(rest, log.erasureStep()));
    }

    private Map<Integer, ErasureOrders> readOrders() {
        Map<Integer, ErasureOrders> byPartition = new HashMap<>();
        long bytes = 0;
        for (ConsumerRecords<byte[], byte[]> records = orders.poll(Duration.ofSeconds(5));
                !records.isEmpty();
                records = orders.poll(Duration.ofMillis(20))) {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                Envelope order = Wire.decode(Envelope.parser(), record.value());
                byPartition
                        .computeIfAbsent(record.partition(), partition -> new ErasureOrders())
                        .add(order);
                bytes += ORDER_OVERHEAD_BYTES + order.getErasure().getSerializedSize();
                oldestOrderMs = Math.min(oldestOrderMs, record.timestamp());
            }

            // A steady trickle of orders must not hold the first one back.
            if (bytes >= ORDER_BYTES_A_ROUND || records.count() < 100) {
                break;
            }
        }
        return byPartition;
    }

    private void deleteDone(TopicPartition partition) {
        long position = orders.position(partition);
        if (position > deletedBefore.getOrDefault(partition, 0L)) {
            Offsets.deleteBefore(admin, partition, position);
            deletedBefore.put(partition, position);
        }
    }

    private void scrub(TopicPartition partition, ErasureOrders taken) {
        long end = KafkaClients.result(Offsets.end(admin, partition));
        long start = Offsets.since(admin, partition, taken.sinceMs());
        Rewrites.replace(kafka, partition, start, end, record -> redaction(record, taken));
    }

    private static Optional<ProducerRecord<byte[], byte[]>> redaction(
            ConsumerRecord<byte[], byte[]> record, ErasureOrders taken) {
        if (!taken.concerns(EventRecords.tenantOf(record.key()))) {
            return Optional.empty();
        }
        Envelope event = Wire.decode(Envelope.parser(), record.value());
        ErasureOrders.Fate fate = taken.fateOf(event);
        if (fate == ErasureOrders.Fate.KEEP) {
            return Optional.empty();
        }
        byte[] value = fate == ErasureOrders.Fate.STRIP
                ? Erasures.strip(event).toBuilder().setRedacted(true).build().toByteArray()
                : null;
        return Optional.of(EventRecords.redaction(record, value));
    }
}
