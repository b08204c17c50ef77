package dev.tideline.transport.capacity;

import java.util.concurrent.Executors;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Threads for work that would hold an event loop up. Tenants take turns at them. */
public final class Workers implements AutoCloseable {
    private final int count = 2 * Math.max(2, Runtime.getRuntime().availableProcessors()) + 1;
    private final Turns turns = new Turns(count);
    private final Scheduler threads =
            Schedulers.fromExecutorService(Executors.newFixedThreadPool(count, WorkerThread::new));

    private static final class WorkerThread extends Thread {
        WorkerThread(Runnable task) {
            super(task, "tideline-worker");
            setDaemon(true);
        }
    }

    /** What follows the result runs in the same turn. So one step's large result does not wait in memory for the next. */
    public <T> Mono<T> run(String tenant, Supplier<T> work) {
        Mono<T> result = Mono.fromSupplier(work);
        return Mono.defer(() -> Thread.currentThread() instanceof WorkerThread
                ? result
                : turns.take(tenant, result.subscribeOn(threads)));
    }

    @Override
    public void close() {
        threads.dispose();
    }
}
