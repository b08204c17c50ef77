package dev.tideline.kafka;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A named thread that repeats a step until it is closed. A step that fails is logged, and tried again after a pause. */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);
    private Duration firstPause = Duration.ZERO;

    /** {@code step} returns how long to pause; {@code cleanup} runs on the same thread after the last one. */
    public Worker(String name, Supplier<Duration> step, Runnable cleanup) {
        thread = new Thread(() -> run(step, cleanup), name);
        thread.setDaemon(true);
    }

    public void start() {
        startAfter(Duration.ZERO);
    }

    public void startAfter(Duration delay) {
        firstPause = delay;
        thread.start();
    }

    public boolean isAlive() {
        return thread.isAlive();
    }

    private void run(Supplier<Duration> step, Runnable cleanup) {
        try {
            Duration pause = firstPause;
            while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    pause = step.get();
                } catch (RuntimeException e) {
                    if (closed.getCount() > 0) {
                        LOG.warn("{} failed and will try again", thread.getName(), e);
                    }
                    pause = PAUSE_AFTER_FAILURE;
                }
            }
        } catch (InterruptedException e) {
            // Only close interrupts.
        }
        Thread.interrupted();
        cleanup.run();
    }

    @Override
    public void close() {
        closed.countDown();
        thread.interrupt();
        try {
            thread.join(TIME_TO_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
