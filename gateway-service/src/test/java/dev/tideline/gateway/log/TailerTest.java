package dev.tideline.gateway.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.v1.Envelope;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TailerTest {
    private final ScratchLog log = new ScratchLog();
    private final TopicPartition partition = log.partition.partition();
    private final Topic topic = new Topic();
    private Tailer tailer;

    /** Gives whatever is at its position. A null value is a commit marker, which takes an offset and gives no record. */
    private final class Topic extends MockConsumer<ByteBuffer, ByteBuffer> {
        final NavigableMap<Long, Optional<Envelope>> records = new ConcurrentSkipListMap<>();
        final Semaphore changes = new Semaphore(0);
        volatile boolean failAfterMoving;

        Topic() {
            super("none");
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Only the tailer's thread calls it.
        public ConsumerRecords<ByteBuffer, ByteBuffer> poll(Duration timeout) {
            long position = position(partition);
            if (position < log.topicStart.get()) {
                throw new OffsetOutOfRangeException(Map.of(partition, position));
            }
            Map.Entry<Long, Optional<Envelope>> next = records.ceilingEntry(position);
            if (next == null) {
                try {
                    var unused = changes.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS);
                } catch (InterruptedException e) {
                    throw new KafkaException(e);
                }
                return ConsumerRecords.empty();
            }
            seek(partition, next.getKey() + 1);
            if (failAfterMoving) {
                failAfterMoving = false;
                throw new KafkaException("lost on the way");
            }
            return new ConsumerRecords<>(
                    Map.of(
                            partition,
                            next.getValue().stream()
                                    .map(event -> new ConsumerRecord<ByteBuffer, ByteBuffer>(
                                            partition.topic(),
                                            0,
                                            next.getKey(),
                                            null,
                                            ByteBuffer.wrap(event.toByteArray())))
                                    .toList()),
                    Map.of(partition, new OffsetAndMetadata(next.getKey() + 1)));
        }

        void put(long offset, Envelope event) {
            records.put(offset, Optional.ofNullable(event));
            log.topicEnd.accumulateAndGet(offset + 1, Math::max);
            changes.release();
        }
    }

    @AfterEach
    void stop() throws IOException {
        tailer.close();
        log.close();
    }

    @Test
    void itServesOnlyOnceItHasReachedTheEndThatTheTopicHad() {
        topic.put(0, ScratchLog.event(1));
        log.topicEnd.set(2);
        start();
        awaitHead(1);
        assertThat(tailer.problem()).contains("the gateway is catching up with the log");

        topic.put(1, null);

        await().until(log.partition::isServing);
        assertThat(log.partition.nextOffset()).isEqualTo(2);
    }

    @Test
    void whatAFailedPollSkippedIsReadAgain() {
        start();
        await().until(log.partition::isServing);
        topic.failAfterMoving = true;

        topic.put(0, ScratchLog.event(1));
        topic.put(1, ScratchLog.event(2));

        awaitHead(2);
        assertThat(log.tenant().floor()).isEqualTo(1);
    }

    @Test
    void aCacheThatIsAheadOfTheTopicIsRebuilt() {
        log.append(1, 9);
        topic.put(0, ScratchLog.event(1));

        start();

        await().until(log.partition::isServing);
        assertThat(log.tenant().head()).isEqualTo(1);
    }

    @Test
    void whenRetentionOvertakesItTheCacheStartsAgainFromWhatIsLeft() {
        topic.put(0, ScratchLog.event(1));
        start();
        awaitHead(1);

        log.topicEnd.set(8);
        log.topicStart.set(7);
        topic.put(7, ScratchLog.event(8));

        awaitHead(8);
        await().until(() -> log.partition.isServing()
                && log.tenant() != null
                && log.tenant().floor() == 8);

        assertThat(log.tenant().hasSince(1, 0)).isFalse();
    }

    @Test
    void aHistoryThatKafkaHasReplacedIsDropped() {
        log.append(1, 3);
        String renewed = "aaaaaaaaaa111111";
        topic.put(0, ScratchLog.event(1));
        topic.put(2, ScratchLog.event(2).toBuilder().setEpoch(renewed).build());

        start();

        await().until(() -> log.partition.isServing() && log.partition.holds(ScratchLog.TENANT, renewed, 2));
        assertThat(log.tenant().head()).isEqualTo(2);
    }

    private void start() {
        tailer = new Tailer(log.local, topic, log.admin, new SimpleMeterRegistry());
    }

    private void awaitHead(long seq) {
        await().until(() -> log.partition.holds(ScratchLog.TENANT, ScratchLog.EPOCH, seq));
    }
}
