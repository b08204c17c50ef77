package dev.tideline.cli.upload;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The events of a pipe that stays open, as they come. It reads ahead by one batch. */
public final class LiveInput extends Input {
    private static final int READ_AHEAD_BYTES = 8 << 20;
    private static final int EVENT_OVERHEAD_BYTES = 1000;

    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(READ_AHEAD_BYTES);

    /** The last has no event, and a failure unless the input has ended well. */
    private record Arrival(
            @Nullable NumberedEvent event, @Nullable Exception failure) {}

    public LiveInput(InputStream input, Start start) {
        Thread reader = new Thread(() -> read(input, start), "tideline-input");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    @Nullable
    NumberedEvent next() throws IOException {
        Arrival arrival;
        try {
            arrival = arrivals.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
        if (arrival.event() != null) {
            room.release(weightOf(arrival.event()));
            return arrival.event();
        }
        arrivals.add(arrival);
        if (arrival.failure() instanceof IOException failure) {
            throw failure;
        }
        if (arrival.failure() instanceof RuntimeException failure) {
            throw failure;
        }
        return null;
    }

    /** A failure is not ready, so that the events before it are sent first. */
    @Override
    boolean isReady() {
        Arrival next = arrivals.peek();
        return next != null && next.failure() == null;
    }

    private void read(InputStream input, Start start) {
        try {
            EventReader reader = readerOf(input);
            for (NumberedEvent next = reader.next(); next != null; next = reader.next()) {
                if (!start.isAfter(next.position())) {
                    room.acquireUninterruptibly(weightOf(next));
                    arrivals.add(new Arrival(next, null));
                }
            }
            arrivals.add(new Arrival(null, null));
        } catch (IOException | RuntimeException e) {
            arrivals.add(new Arrival(null, e));
        }
    }

    private static int weightOf(NumberedEvent numbered) {
        return EVENT_OVERHEAD_BYTES + numbered.event().getSerializedSize();
    }
}
