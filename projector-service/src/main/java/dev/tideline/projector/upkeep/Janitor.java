package dev.tideline.projector.upkeep;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.internal.OperationBatch;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Windows;
import dev.tideline.kafka.Worker;
import dev.tideline.projector.streams.EventRecords;
import dev.tideline.projector.streams.OwnBatches;
import dev.tideline.projector.streams.OwnedPartitions;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The regular work without which Kafka and RocksDB would keep what must go. */
public final class Janitor implements AutoCloseable {
    private static final byte[] NUDGE_KEY = "nudge".getBytes(US_ASCII);

    private final KafkaClients kafka;
    private final Admin admin;
    private final LogSettings log;
    private final Windows windows;
    private final OwnedPartitions owned;
    private final OwnBatches ownBatches;
    private final Clock clock;
    private final Worker worker;

    public Janitor(
            KafkaClients kafka,
            Admin admin,
            LogSettings log,
            Windows windows,
            OwnedPartitions owned,
            OwnBatches ownBatches,
            Clock clock) {
        this.ownBatches = ownBatches;
        this.kafka = kafka;
        this.admin = admin;
        this.log = log;
        this.windows = windows;
        this.owned = owned;
        this.clock = clock;
        worker = new Worker("tideline-janitor", this::round, () -> {});
        worker.startAfter(log.firstUpkeepDelay());
    }

    @Override
    public void close() {
        worker.close();
    }

    private Duration round() {
        for (int partition : owned.numbers()) {
            dropCommittedOperations(partition);
            cutExpired(new TopicPartition(Topics.EVENTS, partition));
            rollSegments(partition);
        }
        owned.compactors().forEach(compactor -> compactor.compactIfOlderThan(log.erasureStep(), clock.instant()));
        return log.upkeepInterval();
    }

    /** The empty batch rolls the segment, which can then go. It also ends the day of the oldest idempotency keys. */
    private void dropCommittedOperations(int partition) {
        Offsets.deleteBefore(admin, new TopicPartition(Topics.OPERATIONS, partition), owned.committedOffset(partition));
        ownBatches
                .append(
                        partition,
                        OperationBatch.newBuilder()
                                .setEntropy(new SecureRandom().nextLong())
                                .build())
                .join();
    }

    /**
     * Frequent compaction defeats {@code retention.ms}, so the time window is enforced from here. Moving the start only
     * hides records: compaction keeps joining new segments to the oldest, which on a quiet partition never goes, and the
     * scrubber cannot reach what is hidden. So each event gets a tombstone first.
     */
    private void cutExpired(TopicPartition partition) {
        long start = Offsets.start(admin, partition);
        long firstKept = Offsets.since(
                admin, partition, clock.millis() - windows.longest().toMillis());
        if (start < firstKept) {
            Rewrites.replace(kafka, partition, start, firstKept, record -> Optional.of(EventRecords.expiry(record)));
            Offsets.deleteBefore(admin, partition, firstKept);
        }
    }

    /** Kafka leaves the active segment alone, and rolls one only on an append. An aborted one does it, and no reader sees it. */
    @SuppressWarnings("FutureReturnValueIgnored") // The records are meant to be thrown away.
    private void rollSegments(int partition) {
        try (Producer<byte[], byte[]> producer =
                kafka.producer(Topics.PROJECTOR_APPLICATION + "-janitor-" + partition)) {
            producer.initTransactions();
            producer.beginTransaction();
            for (String topic : List.of(Topics.CHANGELOG, Topics.EVENTS, Topics.ERASURES, Topics.WEBHOOKS)) {
                producer.send(new ProducerRecord<>(topic, partition, NUDGE_KEY, null));
            }
            producer.flush();
            producer.abortTransaction();
        }
    }
}
