package dev.tideline.runtime.rpc;

import dev.tideline.runtime.failure.Refusal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The five-byte envelope that Connect streams, gRPC and gRPC-Web put around each message. */
public final class Frames {
    public static final int HEADER_BYTES = 5;
    static final int COMPRESSED = 0x01;
    static final int CONNECT_END = 0x02;
    static final int WEB_TRAILERS = 0x80;

    private Frames() {}

    public static byte[] wrap(int flags, byte[] message) {
        return ByteBuffer.allocate(HEADER_BYTES + message.length)
                .put((byte) flags)
                .putInt(message.length)
                .put(message)
                .array();
    }

    /** The message of a body that must be exactly one frame. */
    static byte[] unwrap(byte[] body, @Nullable String compression) {
        if (body.length < HEADER_BYTES || ByteBuffer.wrap(body).getInt(1) != body.length - HEADER_BYTES) {
            throw Refusal.invalid(
                    "the body must be one enveloped message: a flag byte, a four-byte length, then that many bytes");
        }
        byte[] message = Arrays.copyOfRange(body, HEADER_BYTES, body.length);
        return (body[0] & COMPRESSED) == 0 ? message : Gzip.inflate(message, compression);
    }
}
