package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.kafka.Topics;
import dev.tideline.projector.internals.StreamsClients;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** A reply says that an operation is durable, so none may leave before its transaction has committed. */
class ReplyingProducerIT {
    private final DataProbe probe = new DataProbe(TestServer.shared());
    private final String transactionalId = UUID.randomUUID().toString();
    private final MockProducer<byte[], byte[]> replies =
            new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());

    @Test
    void onlyTheRepliesOfACommittedTransactionAreSent() {
        try (Producer<byte[], byte[]> producer = start()) {
            answer(producer, "aborted");
            producer.abortTransaction();
            answer(producer, "committed");
            assertThat(replies.history()).isEmpty();

            producer.commitTransaction();

            assertThat(replies.history())
                    .map(record -> new String(record.key(), UTF_8))
                    .containsExactly("committed");
        }
    }

    @Test
    void aProjectorThatHasBeenReplacedAnswersNothing() {
        try (Producer<byte[], byte[]> stalled = start()) {
            answer(stalled, "fenced");
            start().close();

            assertThatThrownBy(stalled::commitTransaction).isInstanceOf(KafkaException.class);
            assertThat(replies.history()).isEmpty();
        }
    }

    private Producer<byte[], byte[]> start() {
        Map<String, Object> config = new HashMap<>(Utils.propsToMap(probe.adminLogin()));
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        Producer<byte[], byte[]> producer = new StreamsClients(replies).getProducer(config);
        producer.initTransactions();
        return producer;
    }

    /** The offset makes the transaction real to the broker, without a record that another test would read. */
    private void answer(Producer<byte[], byte[]> producer, String key) {
        producer.beginTransaction();
        var unused = producer.send(new ProducerRecord<>(Topics.REPLIES, 0, key.getBytes(UTF_8), new byte[0]));
        Properties login = probe.adminLogin();
        login.put(ConsumerConfig.GROUP_ID_CONFIG, transactionalId);
        try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(login)) {
            producer.sendOffsetsToTransaction(
                    Map.of(new TopicPartition(Topics.OPERATIONS, 0), new OffsetAndMetadata(0)),
                    consumer.groupMetadata());
        }
    }
}
