package dev.tideline.transport.capacity;

import static java.util.Objects.requireNonNull;

import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Shares an event loop among tenants. Work runs at once until the loop has done a few milliseconds of it. Then the loop
 * looks at its sockets, and what has come meanwhile goes tenant by tenant.
 */
public final class LoopTurns {
    private static final long TURN_NANOS = Duration.ofMillis(2).toNanos();
    private static final ThreadLocal<@Nullable LoopTurns> OF_THREAD = new ThreadLocal<>();

    private final EventExecutor loop;
    private final TenantQueue<Runnable> waiting = new TenantQueue<>();
    private long spentNanos;
    private boolean scheduled;

    private LoopTurns(EventExecutor loop) {
        this.loop = loop;
    }

    /** Only on the loop's own thread. */
    public static void run(EventExecutor loop, String tenant, Runnable task) {
        LoopTurns turns = OF_THREAD.get();
        if (turns == null) {
            turns = new LoopTurns(loop);
            OF_THREAD.set(turns);
        }
        if (turns.spentNanos < TURN_NANOS && turns.waiting.isEmpty()) {
            turns.time(task);
        } else {
            turns.waiting.add(tenant, task);
            turns.scheduleTurn();
        }
    }

    private void turn() {
        spentNanos = 0;
        try {
            while (spentNanos < TURN_NANOS && !waiting.isEmpty()) {
                time(requireNonNull(waiting.poll(tenant -> true)));
            }
        } finally {
            scheduled = false;
            if (!waiting.isEmpty()) {
                scheduleTurn();
            }
        }
    }

    /** Netty takes up a scheduled task only after a look at the sockets. An ordinary one would run before that. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tasks take their own failures.
    private void scheduleTurn() {
        if (!scheduled) {
            scheduled = true;
            loop.schedule(this::turn, 0, TimeUnit.NANOSECONDS);
        }
    }

    private void time(Runnable task) {
        long startNanos = System.nanoTime();
        task.run();
        spentNanos += System.nanoTime() - startNanos;
    }
}
