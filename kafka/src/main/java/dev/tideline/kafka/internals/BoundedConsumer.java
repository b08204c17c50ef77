package dev.tideline.kafka.internals;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * A consumer whose polls are bounded in bytes. Kafka bounds a poll by its count of records and a fetch by its compressed
 * size, so a thousand large records that compress well would otherwise come in one. When a deserializer fails, the
 * consumer returns the records before that one and starts there next time, so the deserializer is what ends a poll.
 */
public final class BoundedConsumer<T> extends KafkaConsumer<T, T> {
    public static final int POLL_BYTES = 8 * 1024 * 1024;

    private final Meter<T> meter;

    private static final class Meter<T> implements Deserializer<T> {
        private final Deserializer<T> values;
        private long bytes;

        Meter(Deserializer<T> values) {
            this.values = values;
        }

        @Override
        public T deserialize(String topic, byte[] data) {
            count(data.length);
            return values.deserialize(topic, data);
        }

        @Override
        public T deserialize(String topic, Headers headers, ByteBuffer data) {
            count(data.remaining());
            return values.deserialize(topic, headers, data);
        }

        private void count(int more) {
            if (bytes >= POLL_BYTES) {
                throw new SerializationException("The poll is full");
            }
            bytes += more;
        }
    }

    public BoundedConsumer(Properties config, Deserializer<T> deserializer) {
        this(config, deserializer, new Meter<>(deserializer));
    }

    private BoundedConsumer(Properties config, Deserializer<T> keys, Meter<T> values) {
        super(config, keys, values);
        meter = values;
    }

    @Override
    public ConsumerRecords<T, T> poll(Duration timeout) {
        meter.bytes = 0;
        return super.poll(timeout);
    }
}
