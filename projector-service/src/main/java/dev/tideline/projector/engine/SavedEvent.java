package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.tideline.runtime.failure.Code;
import dev.tideline.v1.Envelope;

/** An event with its one encoding. */
public record SavedEvent(Envelope envelope, ByteString encoded) {
    private static final int MAX_BYTES = 8 * 1024 * 1024;

    /** Refuses an event that Kafka would, because that failure would stop the partition for good. */
    static SavedEvent of(Envelope envelope) {
        if (envelope.getSerializedSize() > MAX_BYTES) {
            throw Code.FAILED_PRECONDITION.because("this would make an event larger than the limit of 8 MiB");
        }
        return new SavedEvent(envelope, envelope.toByteString());
    }

    /** The encoding up to the payload or image, which come last. */
    public ByteString withoutBulk() {
        int payload = envelope.getPayload().isEmpty()
                ? 0
                : CodedOutputStream.computeStringSize(Envelope.PAYLOAD_FIELD_NUMBER, envelope.getPayload());
        int image = envelope.getImage().isEmpty()
                ? 0
                : CodedOutputStream.computeBytesSize(Envelope.IMAGE_FIELD_NUMBER, envelope.getImage());
        return encoded.substring(0, encoded.size() - payload - image);
    }
}
