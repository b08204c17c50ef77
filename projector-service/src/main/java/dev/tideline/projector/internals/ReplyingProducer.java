package dev.tideline.projector.internals;

import dev.tideline.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams' producer, which keeps replies out of the transaction and sends them once it has committed. That spares each
 * commit two fsynced appends, and ingest the wait for the markers. A crash can lose a reply, but never make a false one.
 */
public final class ReplyingProducer extends KafkaProducer<byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(ReplyingProducer.class);

    private final Producer<byte[], byte[]> replies;
    private final List<ProducerRecord<byte[], byte[]>> held = new ArrayList<>();

    ReplyingProducer(Map<String, Object> config, Producer<byte[], byte[]> replies) {
        super(config, new ByteArraySerializer(), new ByteArraySerializer());
        this.replies = replies;
    }

    @Override
    public void beginTransaction() {
        held.clear();
        super.beginTransaction();
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        return switch (record.topic()) {
            case Topics.REPLIES -> {
                held.add(record);
                yield new CompletableFuture<>();
            }
            // On success Streams would only count the record's bytes, and the commit would wait for that.
            case Topics.EVENTS ->
                super.send(record, (sent, error) -> {
                    if (error != null) {
                        callback.onCompletion(sent, error);
                    }
                });
            default -> super.send(record, callback);
        };
    }

    @Override
    public void commitTransaction() {
        super.commitTransaction();
        held.forEach(this::reply);
        held.clear();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    private void reply(ProducerRecord<byte[], byte[]> record) {
        Callback onFailure = (sent, error) -> {
            if (error != null) {
                LOG.warn("A reply for partition {} was not sent: {}", record.partition(), error.toString());
            }
        };
        try {
            replies.send(record, onFailure);
        } catch (KafkaException | IllegalStateException e) {
            onFailure.onCompletion(null, e);
        }
    }
}
