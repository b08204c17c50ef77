package dev.tideline.transport.capacity;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A number of slots that tenants take in turn. Half are kept for tenants that have none, so that a quiet one seldom waits. */
public final class Turns {
    private final int slots;
    private final TenantQueue<Turn> waiting = new TenantQueue<>();
    private final Map<String, Integer> runningByTenant = new HashMap<>();
    private int running;

    private record Turn(String tenant, AtomicBoolean cancelled, Runnable start) {}

    public Turns(int slots) {
        this.slots = slots;
    }

    /**
     * Subscribes to the work, which must not complete at once, when a slot is free. The slot is held until the result has
     * been handed on. Work that has begun is not cancelled, as it would go on using what the slot stands for.
     */
    public <T> Mono<T> take(String tenant, Mono<T> work) {
        return Mono.create(sink -> {
            AtomicBoolean cancelled = new AtomicBoolean();
            sink.onCancel(() -> cancelled.set(true));
            Runnable start = () ->
                    work.doFinally(signal -> release(tenant)).subscribe(sink::success, sink::error, sink::success);
            synchronized (this) {
                waiting.add(tenant, new Turn(tenant, cancelled, start));
            }
            startNext();
        });
    }

    private void release(String tenant) {
        synchronized (this) {
            running--;
            runningByTenant.computeIfPresent(tenant, (same, count) -> count == 1 ? null : count - 1);
        }
        startNext();
    }

    private void startNext() {
        for (Turn turn = claim(); turn != null; turn = claim()) {
            turn.start().run();
        }
    }

    private synchronized @Nullable Turn claim() {
        while (running < slots) {
            Turn turn = waiting.poll(tenant -> running < slots / 2 || !runningByTenant.containsKey(tenant));
            if (turn == null) {
                break;
            }
            if (!turn.cancelled().get()) {
                running++;
                runningByTenant.merge(turn.tenant(), 1, Integer::sum);
                return turn;
            }
        }
        return null;
    }
}
