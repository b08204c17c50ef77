package dev.tideline.projector.internals;

import dev.tideline.kafka.Topics;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Streams' producer, which tells it only of the events that fail. For each of the others, Streams would count its bytes while the commit waits. */
final class EventsProducer extends KafkaProducer<byte[], byte[]> {
    EventsProducer(Map<String, Object> config) {
        super(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        return super.send(
                record,
                !record.topic().equals(Topics.EVENTS)
                        ? callback
                        : (sent, error) -> {
                            if (error != null) {
                                callback.onCompletion(sent, error);
                            }
                        });
    }
}
