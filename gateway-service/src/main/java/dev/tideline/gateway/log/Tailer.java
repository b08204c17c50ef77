package dev.tideline.gateway.log;

import static java.util.Objects.requireNonNull;

import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaWatch;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.transport.health.ReadinessCheck;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one consumer that fills the local log with committed events. Most it finds there already, from their {@link Previews}. */
public final class Tailer implements ReadinessCheck, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Tailer.class);

    /** Rewriting erased blocks takes turns of this length with waiting for new events. */
    private static final Duration ERASING_TURN = Duration.ofMillis(10);

    private final LocalLog local;
    private final Map<TopicPartition, PartitionLog> partitions;
    /** For each partition that is not served yet, the offset at which it will be. */
    private final Map<TopicPartition, Long> servedAt = new HashMap<>();

    private final Consumer<ByteBuffer, ByteBuffer> consumer;
    private final Admin admin;
    private final KafkaWatch kafkaWatch;
    private final Worker worker;
    private volatile long lag;

    public Tailer(LocalLog local, Consumer<ByteBuffer, ByteBuffer> consumer, Admin admin, MeterRegistry meters) {
        this.local = local;
        this.admin = admin;
        partitions =
                local.partitions().stream().collect(Collectors.toMap(PartitionLog::partition, Function.identity()));
        this.consumer = consumer;
        consumer.assign(partitions.keySet());
        kafkaWatch = new KafkaWatch(admin, Topics.EVENTS);
        Gauge.builder("tideline.gateway.lag.records", () -> lag)
                .description("Committed records that this gateway has yet to read")
                .register(meters);
        worker = new Worker("tideline-tailer", this::step, () -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        worker.start();
    }

    @Override
    public Optional<String> problem() {
        if (!worker.isAlive()) {
            return Optional.of("the gateway no longer reads events");
        }
        return partitions.values().stream().allMatch(PartitionLog::isServing)
                ? kafkaWatch.problem()
                : Optional.of("the gateway is catching up with the log");
    }

    @Override
    public void close() {
        worker.close();
    }

    private Duration step() {
        try {
            partitions.values().forEach(this::bringIntoService);
            boolean busy = local.keepUp(ERASING_TURN) || !servedAt.isEmpty();
            ConsumerRecords<ByteBuffer, ByteBuffer> records =
                    consumer.poll(busy ? ERASING_TURN : Duration.ofSeconds(1));
            // Commit markers move an offset with no record, and readers wait for offsets.
            records.nextOffsets()
                    .forEach((partition, next) -> append(
                            requireNonNull(partitions.get(partition)), records.records(partition), next.offset()));
            lag = partitions.keySet().stream()
                    .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                    .sum();
        } catch (OffsetOutOfRangeException e) {
            e.partitions()
                    .forEach(partition ->
                            rebuild(requireNonNull(partitions.get(partition)), "Kafka no longer has its next offset"));
        } catch (RuntimeException e) {
            // The consumer may be ahead of what was stored.
            servedAt.clear();
            partitions.values().stream()
                    .filter(PartitionLog::isServing)
                    .forEach(log -> consumer.seek(log.partition(), log.nextOffset()));
            throw e;
        }
        return Duration.ZERO;
    }

    private void bringIntoService(PartitionLog log) {
        TopicPartition partition = log.partition();
        if (log.isServing()) {
            return;
        }
        if (!servedAt.containsKey(partition)) {
            long start = Offsets.start(admin, partition);
            long end = KafkaClients.result(Offsets.end(admin, partition));
            if (log.nextOffset() < start || log.nextOffset() > end) {
                log.wipe();
                log.append(List.of(), start);
            }
            consumer.seek(partition, log.nextOffset());
            servedAt.put(partition, end);
        }
        if (log.nextOffset() >= servedAt.getOrDefault(partition, Long.MAX_VALUE)) {
            servedAt.remove(partition);
            log.startServing();
        }
    }

    private void append(PartitionLog log, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long offsetAfter) {
        List<EncodedEnvelope> events = new ArrayList<>(records.size());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
            ByteBuffer value = record.value();
            if (value != null) {
                events.add(
                        new EncodedEnvelope(value.array(), value.arrayOffset() + value.position(), value.remaining()));
            }
        }
        try {
            log.append(events, offsetAfter);
        } catch (PartitionLog.Forked e) {
            rebuild(log, "it holds events that Kafka has replaced");
        }
    }

    private void rebuild(PartitionLog log, String reason) {
        LOG.warn("Rebuilding the cache of {}: {}", log.partition(), reason);
        log.wipe();
        servedAt.remove(log.partition());
    }
}
