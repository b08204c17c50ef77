package dev.tideline.transport.http;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Closes a channel whose large transfer has stopped, so that its buffer goes. It does nothing until that first moves. */
final class StallWatch {
    private final Channel channel;
    private final long timeoutNanos;
    private @Nullable Future<?> timer;
    private long movedAtNanos;
    private boolean stopped;

    StallWatch(Channel channel, Duration timeout) {
        this.channel = channel;
        timeoutNanos = timeout.toNanos();
    }

    synchronized void moved() {
        movedAtNanos = System.nanoTime();
        if (timer == null && !stopped) {
            timer = channel.eventLoop().schedule(this::check, timeoutNanos, TimeUnit.NANOSECONDS);
        }
    }

    synchronized void stop() {
        stopped = true;
        if (timer != null) {
            timer.cancel(false);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing ends the call, which is all that is wanted.
    private synchronized void check() {
        long leftNanos = movedAtNanos + timeoutNanos - System.nanoTime();
        if (stopped) {
            return;
        }
        if (leftNanos > 0) {
            timer = channel.eventLoop().schedule(this::check, leftNanos, TimeUnit.NANOSECONDS);
        } else {
            channel.close();
        }
    }
}
