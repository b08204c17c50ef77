package dev.tideline.projector.step;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.wire.WireReader;
import dev.tideline.v1.Envelope;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An event's one encoding, and what its record on the topic is made from.
 *
 * @param origin holds the event's tenant, epoch and time, and its erasure if it orders one
 * @param bulkOffset where the payload or image starts, which come last
 */
@SuppressWarnings("ArrayRecordComponent") // Kafka takes an array, and nothing changes it.
public record SavedEvent(Envelope origin, long seq, String type, byte[] encoded, int bulkOffset) {
    private static final int MAX_BYTES = 7 * 1024 * 1024;

    /** Refuses an event that Kafka would, because that failure would stop the partition for good. */
    public SavedEvent {
        if (encoded.length > MAX_BYTES) {
            throw Code.FAILED_PRECONDITION.because("this would make an event larger than the limit of 7 MiB");
        }
    }

    public static SavedEvent of(Envelope event) {
        byte[] encoded = event.toByteArray();
        return new SavedEvent(
                event,
                event.getSeq(),
                event.getType(),
                encoded,
                WireReader.offsetOf(encoded, 0, Envelope.PAYLOAD_FIELD_NUMBER));
    }

    public ByteString withoutBulk() {
        return UnsafeByteOperations.unsafeWrap(encoded, 0, bulkOffset);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SavedEvent event && Arrays.equals(encoded, event.encoded);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(encoded);
    }
}
