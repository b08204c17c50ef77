package dev.tideline.bench.wire;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** HTTP/1.1 with keep-alive and one request in flight. Any status but 200 is a failure. */
public final class HttpConnection extends Connection {
    private static final int LAST_FRAME_BYTES = 512;

    private final Responses responses = new Responses();

    public HttpConnection(Loop loop, InetSocketAddress address) {
        super(loop, address);
    }

    /** The body is valid only during the callback. */
    public void call(byte[] request, Consumer<ByteBuffer> whenComplete) {
        responses.expect(part -> {}, whenComplete);
        send(request);
    }

    /** As {@link #call}, with a random Idempotency-Key, as a client library would send. */
    public void write(byte[] request, Consumer<ByteBuffer> whenComplete) {
        responses.expect(part -> {}, whenComplete);
        int headers = Bytes.after(ByteBuffer.wrap(request), 0, request.length, "\r\n");
        ThreadLocalRandom random = ThreadLocalRandom.current();
        send(request, 0, headers);
        send("Idempotency-Key: " + new UUID(random.nextLong(), random.nextLong()) + "\r\n");
        send(request, headers, request.length);
    }

    public void subscribe(byte[] request, Reader reader) {
        responses.expect(part -> TidelineFrames.readStream(part, reader), rest -> {
            throw new IllegalStateException("a stream ended without its last frame");
        });
        send(request);
    }

    /** Reads a stream of text until this text has come, in the last frame of what is sent at once. */
    public void readUntil(byte[] request, String text, Runnable whenFound) {
        responses.expect(
                part -> {
                    if (Bytes.after(
                                    part,
                                    Math.max(part.position(), part.limit() - LAST_FRAME_BYTES),
                                    part.limit(),
                                    text)
                            >= 0) {
                        whenFound.run();
                    }
                    part.position(Math.max(part.position(), part.limit() - text.length() + 1));
                },
                rest -> {
                    throw new IllegalStateException("a stream ended before " + text);
                });
        send(request);
    }

    /** As {@link #call}, but fails if the body lacks the text. */
    public void call(byte[] request, String expected, Runnable whenComplete) {
        call(request, body -> {
            if (!expected.isEmpty() && Bytes.after(body, body.position(), body.limit(), expected) < 0) {
                throw new IllegalStateException("an answer lacks " + expected + ": " + Bytes.text(body));
            }
            whenComplete.run();
        });
    }

    @Override
    void parse(ByteBuffer in) {
        responses.parse(in);
    }
}
