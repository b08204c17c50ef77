package dev.tideline.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Between processes, through short-lived topics. */
final class TopicRelay implements Relay, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicRelay.class);

    private final KafkaClients kafka;

    /** Made at the first send, as some processes only listen. */
    private @Nullable Producer<byte[], byte[]> producer;

    TopicRelay(KafkaClients kafka) {
        this.kafka = kafka;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    public void send(String topic, int partition, String key, byte[] value) {
        Callback onFailure = (sent, error) -> {
            if (error != null) {
                LOG.warn("A record for {}-{} was not sent: {}", topic, partition, error.toString());
            }
        };
        try {
            producer().send(new ProducerRecord<>(topic, partition, key.getBytes(US_ASCII), value), onFailure);
        } catch (KafkaException | IllegalStateException e) {
            onFailure.onCompletion(null, e);
        }
    }

    @Override
    public Following follow(List<TopicPartition> partitions, Listener listener) {
        return LiveTopic.follow(
                kafka,
                partitions,
                record -> listener.take(
                        record.partition(),
                        record.key() == null ? "" : new String(record.key(), US_ASCII),
                        record.value()));
    }

    @Override
    public synchronized void close() {
        if (producer != null) {
            // Its own close would wait for a broker that is gone.
            producer.close(Duration.ofMillis(500));
        }
    }

    private synchronized Producer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = kafka.producer(null);
        }
        return producer;
    }
}
