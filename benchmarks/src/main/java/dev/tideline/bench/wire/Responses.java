package dev.tideline.bench.wire;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Takes the heads and the chunk framing off HTTP responses. */
final class Responses {
    private enum Next {
        HEAD,
        BODY,
        CHUNK_SIZE,
        CHUNK
    }

    private final Leftover unread = new Leftover();
    private Consumer<ByteBuffer> onPart = part -> {};
    private Consumer<ByteBuffer> onEnd = rest -> {};
    private Next next = Next.HEAD;
    private long status;
    private int remaining;

    /** What {@code onPart} does not consume comes again in front of the next part, and at last to {@code onEnd}. */
    void expect(Consumer<ByteBuffer> onPart, Consumer<ByteBuffer> onEnd) {
        this.onPart = onPart;
        this.onEnd = onEnd;
    }

    void parse(ByteBuffer in) {
        boolean advanced = true;
        while (advanced) {
            advanced = switch (next) {
                case HEAD -> head(in);
                case BODY -> body(in);
                case CHUNK_SIZE -> chunkSize(in);
                case CHUNK -> chunk(in);
            };
        }
    }

    private boolean head(ByteBuffer in) {
        int start = in.position();
        int end = Bytes.after(in, start, in.limit(), "\r\n\r\n");
        if (end < 0) {
            return false;
        }
        status = Bytes.decimal(in, start + "HTTP/1.1 ".length());
        next = Next.CHUNK_SIZE;
        for (int line = start; line < end; line = Bytes.lineEnd(in, line)) {
            if (Bytes.matches(in, line, "content-length: ") || Bytes.matches(in, line, "Content-Length: ")) {
                remaining = (int) Bytes.decimal(in, line + "content-length: ".length());
                next = Next.BODY;
            }
        }
        in.position(end);
        return true;
    }

    private boolean body(ByteBuffer in) {
        if (in.remaining() < remaining) {
            return false;
        }
        deliver(in, remaining, true);
        return true;
    }

    private boolean chunkSize(ByteBuffer in) {
        int start = in.position() + (Bytes.matches(in, in.position(), "\r\n") ? 2 : 0);
        int end = Bytes.lineEnd(in, start);
        if (end < 0) {
            return false;
        }
        remaining = (int) Bytes.hex(in, start);
        if (remaining > 0) {
            in.position(end);
            next = Next.CHUNK;
            return true;
        }
        if (end + 2 > in.limit()) {
            return false;
        }
        deliver(in.position(end + 2), 0, true);
        return true;
    }

    private boolean chunk(ByteBuffer in) {
        int length = Math.min(remaining, in.remaining());
        if (length == 0) {
            return false;
        }
        remaining -= length;
        next = remaining == 0 ? Next.CHUNK_SIZE : Next.CHUNK;
        deliver(in, length, false);
        return true;
    }

    private void deliver(ByteBuffer in, int length, boolean last) {
        int limit = in.limit();
        int end = in.position() + length;
        unread.prependTo(in.limit(end));
        if (status == 200) {
            onPart.accept(in);
        } else if (last) {
            throw new IllegalStateException("HTTP " + status + ": " + Bytes.text(in));
        }
        if (last) {
            next = Next.HEAD;
            onEnd.accept(in);
            in.position(end);
        }
        unread.keep(in);
        in.limit(limit);
    }
}
