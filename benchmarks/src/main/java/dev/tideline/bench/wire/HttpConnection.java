package dev.tideline.bench.wire;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** HTTP/1.1 with keep-alive and one request in flight. Any status but 200 is a failure. */
public final class HttpConnection extends Connection {
    private final Responses responses = new Responses();

    public HttpConnection(Loop loop, InetSocketAddress address) {
        super(loop, address);
    }

    /** The body is valid only during the callback. */
    public void call(byte[] request, Consumer<ByteBuffer> whenComplete) {
        responses.expect(part -> {}, whenComplete);
        send(request);
    }

    public void subscribe(byte[] request, Reader reader) {
        responses.expect(part -> TidelineFrames.readStream(part, reader), rest -> {
            throw new IllegalStateException("a stream ended without its last frame");
        });
        send(request);
    }

    @Override
    void parse(ByteBuffer in) {
        responses.parse(in);
    }
}
