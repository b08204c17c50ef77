package dev.tideline.client;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A response body read at the caller's pace, with a limit on silence. The JDK's own InputStream has no such limit, and
 * before Java 20 it ignores interrupts.
 */
final class StreamedBody implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    private record Arrival(
            List<ByteBuffer> buffers,
            boolean last,
            @Nullable Throwable failure) {}

    private final Transport transport;
    private final Duration maxSilence;
    private final CompletableFuture<Flow.Subscription> upstream = new CompletableFuture<>();
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private boolean ended;

    StreamedBody(Transport transport, Duration maxSilence) {
        this.transport = transport;
        this.maxSilence = maxSilence;
    }

    /** Returns fewer bytes only at the end of the body. */
    byte[] read(int length) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (bytes.size() < length && (unread.hasRemaining() || !ended)) {
            if (!unread.hasRemaining()) {
                receive();
            }
            int count = Math.min(length - bytes.size(), unread.remaining());
            bytes.write(unread.array(), unread.position(), count);
            unread.position(unread.position() + count);
        }
        return bytes.toByteArray();
    }

    private void receive() {
        Arrival arrival;
        try {
            arrival = arrivals.poll(maxSilence.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw TidelineException.interrupted();
        }
        if (arrival == null) {
            throw transport.silent(maxSilence);
        }
        if (arrival.failure() != null) {
            throw transport.unreachable(arrival.failure());
        }
        ended = arrival.last();
        unread = ByteBuffer.allocate(
                arrival.buffers().stream().mapToInt(ByteBuffer::remaining).sum());
        arrival.buffers().forEach(unread::put);
        unread.flip();
        if (!ended) {
            upstream.join().request(1);
        }
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        if (upstream.complete(subscription)) {
            subscription.request(1);
        } else {
            subscription.cancel();
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        arrivals.add(new Arrival(buffers, false, null));
    }

    @Override
    public void onError(Throwable failure) {
        arrivals.add(new Arrival(List.of(), true, failure));
    }

    @Override
    public void onComplete() {
        arrivals.add(new Arrival(List.of(), true, null));
    }

    @Override
    public void close() {
        if (!upstream.cancel(false)) {
            upstream.join().cancel();
        }
    }
}
