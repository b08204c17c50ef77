package dev.tideline.projector.upkeep;

import dev.tideline.kafka.KafkaClients;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of the events topic back, and writes some of its keys again for compaction to do the rest. */
final class Rewrites {
    private static final Duration POLL = Duration.ofSeconds(1);

    private Rewrites() {}

    /** Offers each event from {@code start} and before {@code end}. Returns once every replacement is in the topic. */
    static void replace(
            KafkaClients kafka,
            TopicPartition partition,
            long start,
            long end,
            Function<ConsumerRecord<byte[], byte[]>, Optional<ProducerRecord<byte[], byte[]>>> replacement) {
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        try (Consumer<byte[], byte[]> events = kafka.consumer();
                Producer<byte[], byte[]> producer = kafka.producer(null)) {
            events.assign(List.of(partition));
            events.seek(partition, start);
            while (events.position(partition) < end) {
                for (ConsumerRecord<byte[], byte[]> record : poll(events)) {
                    if (record.offset() < end && record.value() != null) {
                        replacement.apply(record).ifPresent(next -> {
                            var unused = producer.send(next, (sent, error) -> failure.compareAndSet(null, error));
                        });
                    }
                }
            }
        }
        if (failure.get() != null) {
            throw new KafkaException("A replacement was not written to " + partition, failure.get());
        }
    }

    /** What retention takes from under the reader needs no replacement. */
    private static ConsumerRecords<byte[], byte[]> poll(Consumer<byte[], byte[]> events) {
        try {
            return events.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            events.seekToBeginning(e.partitions());
            return ConsumerRecords.empty();
        }
    }
}
