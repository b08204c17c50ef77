package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.domain.wire.Wire;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.internals.BoundedConsumer;
import dev.tideline.v1.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

/** It leans on what Kafka's consumer does when a deserializer fails, so an upgrade of Kafka must pass this. */
class BoundedConsumerIT {
    private static final int EVENTS = 120;
    private static final int PAYLOAD_BYTES = 250_000;

    @Test
    void largeRecordsThatCompressWellComeInBoundedPollsWithNoneLost() {
        TestTenant tenant = new TestTenant(TestServer.shared());
        TopicPartition partition = new TopicPartition(Topics.EVENTS, 0);
        List<Long> seqs = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer =
                new BoundedConsumer<>(new DataProbe(tenant.server).adminLogin(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seekToEnd(List.of(partition));
            consumer.position(partition);
            for (int batch = 0; batch < EVENTS / 15; batch++) {
                tenant.publish(15, event("a.b").setPayload(json("x".repeat(PAYLOAD_BYTES))));
            }

            await().pollInSameThread().until(() -> {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
                int before = seqs.size();
                StreamSupport.stream(records.spliterator(), false)
                        .filter(record -> record.value() != null)
                        .map(record -> Wire.decode(Envelope.parser(), record.value()))
                        .filter(event -> event.getTenant().equals(tenant.id) && event.getSeq() > 1)
                        .forEach(event -> seqs.add(event.getSeq()));
                assertThat(seqs.size() - before).isLessThanOrEqualTo(BoundedConsumer.POLL_BYTES / PAYLOAD_BYTES + 1);
                return seqs.size() >= EVENTS;
            });
        }
        assertThat(seqs).isEqualTo(TestTenant.seqs(2, EVENTS + 1));
    }
}
