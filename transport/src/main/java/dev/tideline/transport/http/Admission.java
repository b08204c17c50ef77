package dev.tideline.transport.http;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.LoopTurns;
import dev.tideline.transport.capacity.SharedBudget;
import io.netty.channel.Channel;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** What one call holds of its tenant's shares. Until a tenant is known, it holds the shares of all who have no token. */
public final class Admission {
    /** Decoding or encoding more than this goes to a worker. */
    private static final int LARGE_WORK_BYTES = 64 * 1024;

    /** Less than this is part of what every call is charged. */
    public static final int SMALL_BYTES = 4 * 1024;

    private static final int USUAL_HEAD_BYTES = 1024;
    private static final String NOBODY = "";

    private final Resources resources;
    private final Channel channel;
    private final int headBytes;
    private volatile String tenant = NOBODY;
    private final Map<SharedBudget, SharedBudget.Lease> leases = new HashMap<>(4);
    private volatile boolean connectionRefused;
    private boolean ended;

    /** {@code headBytes} is the length of the request's line and headers, which stay in memory while it does. */
    Admission(Resources resources, Channel channel, int headBytes) {
        this.headBytes = headBytes;
        this.resources = resources;
        this.channel = channel;
    }

    /** Counts the call and its connection for a tenant, or refuses. */
    public void admit(String id) {
        tenant = id;
        refusingConnection(() ->
                resources.connections().claim(channel instanceof Http2StreamChannel ? channel.parent() : channel, id));
        admitWithoutTenant();
    }

    /** Counts a call that needs no token but stays open. */
    public void admitWithoutTenant() {
        lease(resources.capacity().calls()).take(Capacity.CALL_BYTES + 2L * Math.max(0, headBytes - USUAL_HEAD_BYTES));
    }

    /** Refuses a stream or long poll sooner than other calls. */
    public void checkRoomToLast() {
        refusingConnection(() -> {
            resources.connections().budget().checkRoomToLast(tenant);
            resources.capacity().calls().checkRoomToLast(tenant);
        });
    }

    /** The memory of the request, until the call ends. */
    public SharedBudget.Lease request() {
        return lease(resources.capacity().requests());
    }

    /** The memory of the answer, until the call ends. */
    public SharedBudget.Lease response() {
        return lease(resources.capacity().responses());
    }

    /** Runs work on about so many bytes, and what follows from it, in the tenant's turn. */
    public <T> Mono<T> inTurn(int bytes, Supplier<T> work) {
        if (bytes > LARGE_WORK_BYTES) {
            return resources.workers().run(tenant, work);
        }
        return Mono.create(sink -> {
            Runnable task = () -> {
                try {
                    sink.success(work.get());
                } catch (RuntimeException e) {
                    sink.error(e);
                }
            };
            if (channel.eventLoop().inEventLoop()) {
                LoopTurns.run(channel.eventLoop(), tenant, task);
            } else {
                // The answer must go there anyway, and the thread that brought it may be a partition's only writer.
                channel.eventLoop().execute(() -> LoopTurns.run(channel.eventLoop(), tenant, task));
            }
        });
    }

    String tenant() {
        return tenant;
    }

    Resources resources() {
        return resources;
    }

    Channel channel() {
        return channel;
    }

    StallWatch newStallWatch() {
        return new StallWatch(channel, resources.stallTimeout());
    }

    /** Whether the connection should close after the answer. Other calls share one of HTTP/2. */
    boolean shouldDisconnect() {
        return connectionRefused && !(channel instanceof Http2StreamChannel);
    }

    /** Gives back the request's memory early. */
    synchronized void releaseRequest() {
        SharedBudget.Lease lease = leases.remove(resources.capacity().requests());
        if (lease != null) {
            lease.close();
        }
    }

    synchronized void end() {
        ended = true;
        leases.values().forEach(SharedBudget.Lease::close);
    }

    private synchronized SharedBudget.Lease lease(SharedBudget budget) {
        SharedBudget.Lease lease = leases.computeIfAbsent(budget, absent -> budget.lease(tenant));
        if (ended) {
            lease.close();
        }
        return lease;
    }

    private void refusingConnection(Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            connectionRefused = true;
            throw refusal;
        }
    }
}
