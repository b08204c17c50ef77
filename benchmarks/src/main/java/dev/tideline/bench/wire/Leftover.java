package dev.tideline.bench.wire;

import java.nio.ByteBuffer;

/** The start of a frame whose end has not arrived. */
final class Leftover {
    private byte[] bytes = new byte[0];
    private int length;

    /** Overwrites the bytes before the position, which are spent, so that new bytes need not move. */
    void prependTo(ByteBuffer in) {
        in.position(in.position() - length).put(in.position(), bytes, 0, length);
    }

    void keep(ByteBuffer in) {
        length = in.remaining();
        if (length > bytes.length) {
            bytes = new byte[2 * length];
        }
        in.get(bytes, 0, length);
    }
}
