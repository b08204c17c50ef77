package dev.tideline.transport.rpc;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The five-byte envelope that Connect streams, gRPC and gRPC-Web put around each message. */
public final class Frames {
    public static final int HEADER_BYTES = 5;
    static final int COMPRESSED = 0x01;
    static final int CONNECT_END = 0x02;
    static final int WEB_TRAILERS = 0x80;

    private Frames() {}

    public static byte[] wrap(int flags, byte[] message) {
        return begin(flags, message, 0);
    }

    /** A frame, and what follows it. */
    static ByteBuffer wrap(int flags, ByteBuffer message, byte[] after) {
        return ByteBuffer.allocate(HEADER_BYTES + message.remaining() + after.length)
                .put((byte) flags)
                .putInt(message.remaining())
                .put(message)
                .put(after)
                .flip();
    }

    /** The first part of a frame, whose message goes on for {@code restLength} more bytes. */
    public static byte[] begin(int flags, byte[] start, int restLength) {
        return ByteBuffer.allocate(HEADER_BYTES + start.length)
                .put((byte) flags)
                .putInt(start.length + restLength)
                .put(start)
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

    /** Adds a piece of a body to {@code pending}, and takes out the frames that are now whole. */
    static List<byte[]> completedBy(byte[] piece, ByteBuf pending) {
        if (piece.length > pending.writableBytes()) {
            throw Code.RESOURCE_EXHAUSTED.because("more than " + pending.capacity() + " bytes are waiting to be read");
        }
        pending.writeBytes(piece);
        List<byte[]> frames = new ArrayList<>();
        while (pending.readableBytes() >= HEADER_BYTES
                && pending.readableBytes() - HEADER_BYTES >= pending.getUnsignedInt(1)) {
            byte[] frame = new byte[HEADER_BYTES + pending.getInt(1)];
            pending.readBytes(frame).discardReadBytes();
            frames.add(frame);
        }
        return frames;
    }
}
