package dev.tideline.client;

import dev.tideline.v1.Event;
import dev.tideline.v1.SubscribeRequest;
import java.io.EOFException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;

/** One Subscribe call, frame by frame. It always ends with an exception, since the stream has no good end. */
public final class EventStream implements AutoCloseable {
    private static final String CONTENT_TYPE = "application/connect+proto";
    private static final int HEADER_BYTES = 5;
    private static final int END_OF_STREAM = 0b10;
    private static final int MAX_FRAME_BYTES = 64 << 20;

    private final Transport transport;
    private final StreamedBody body;

    EventStream(Transport transport, SubscribeRequest request, Duration maxSilence) {
        this.transport = transport;
        this.body = new StreamedBody(transport, maxSilence);
        byte[] frame = ByteBuffer.allocate(HEADER_BYTES + request.getSerializedSize())
                .put((byte) 0)
                .putInt(request.getSerializedSize())
                .put(request.toByteArray())
                .array();
        HttpResponse<Flow.Publisher<List<ByteBuffer>>> response = transport.send(
                transport
                        .post(Methods.path(Methods.of(request)), CONTENT_TYPE, frame)
                        .build(),
                BodyHandlers.ofPublisher(),
                Transport.TIMEOUT);
        response.body().subscribe(body);
        transport.check(response, CONTENT_TYPE, () -> {
            try (body) {
                return body.read(MAX_FRAME_BYTES);
            }
        });
    }

    public Event next() {
        ByteBuffer header = ByteBuffer.wrap(readFully(HEADER_BYTES));
        boolean last = (header.get() & END_OF_STREAM) != 0;
        int length = header.getInt();
        if (length < 0 || length > MAX_FRAME_BYTES) {
            throw new TidelineException(ErrorCode.INTERNAL, "a frame of the stream is larger than 64 MiB");
        }
        byte[] frame = readFully(length);
        if (last) {
            throw JsonAnswers.endOfStreamError(frame).orElseGet(() -> transport.unreachable(new EOFException()));
        }
        return TidelineClient.parse(Event.parser(), frame);
    }

    private byte[] readFully(int length) {
        byte[] bytes = body.read(length);
        if (bytes.length < length) {
            throw transport.unreachable(new EOFException());
        }
        return bytes;
    }

    @Override
    public void close() {
        body.close();
    }
}
