package dev.tideline.projector.internals;

import dev.tideline.kafka.internals.BoundedConsumer;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Streams' usual clients, but for a quieter producer, and consumers whose polls are bounded in bytes. */
public final class StreamsClients extends DefaultKafkaClientSupplier {

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new EventsProducer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        Properties settings = new Properties();
        config.forEach((name, value) -> {
            if (value != null) {
                settings.put(name, value);
            }
        });
        return new BoundedConsumer<>(settings, new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }
}
