package dev.tideline.schemas;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tideline.v1.Envelope;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Reads and writes the values of {@code tideline.events}. A null value is a tombstone: the event is gone. */
public final class EnvelopeSerde implements Serde<Envelope> {
    @Override
    public Serializer<Envelope> serializer() {
        return (topic, envelope) -> envelope == null ? null : envelope.toByteArray();
    }

    @Override
    public Deserializer<Envelope> deserializer() {
        return new EnvelopeDeserializer();
    }

    /** For a consumer's {@code value.deserializer}. */
    public static final class EnvelopeDeserializer implements Deserializer<Envelope> {
        @Override
        public @Nullable Envelope deserialize(String topic, byte @Nullable [] bytes) {
            try {
                return bytes == null ? null : Envelope.parseFrom(bytes);
            } catch (InvalidProtocolBufferException e) {
                throw new SerializationException("A record on " + topic + " is not a Tideline envelope", e);
            }
        }
    }
}
