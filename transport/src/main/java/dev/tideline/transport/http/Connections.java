package dev.tideline.transport.http;

import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.OpenFiles;
import dev.tideline.transport.capacity.SharedBudget;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.AttributeKey;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a port's connections below what the heap and the limit on open files allow, so that Kafka and RocksDB can
 * always open theirs. A connection counts for the tenant of its latest call. When there is no room, the oldest that no
 * tenant has claimed makes way.
 */
public final class Connections extends ChannelInboundHandlerAdapter {
    private static final AttributeKey<SharedBudget.Lease> LEASE = AttributeKey.valueOf("tideline.lease");
    private static final long RECOUNT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MIN_SPARE_FILES = 128;

    /** While this many are on their way out, new ones wait in the operating system's queue. */
    private static final int MAX_CLOSING = 16;

    private final long mostForHeap;
    private final SharedBudget budget = new SharedBudget("connections", this::most);
    private final Set<Channel> unclaimed = new LinkedHashSet<>();
    private final Set<Channel> closing = new HashSet<>();
    private volatile long most;
    private long countedAtNanos;
    private int open;

    public Connections(Capacity capacity) {
        mostForHeap = capacity.calls().capacity() / Capacity.CALL_BYTES;
        recount();
    }

    public SharedBudget budget() {
        return budget;
    }

    /** Takes each connection that the listening channel accepts. */
    @Override
    public void channelRead(ChannelHandlerContext listener, Object accepted) {
        Channel connection = (Channel) accepted;
        if (makeRoom(listener.channel())) {
            opened(connection);
            var unused = connection.closeFuture().addListener(done -> closed(listener.channel(), connection));
            listener.fireChannelRead(connection);
        } else {
            // It has no event loop yet.
            connection.unsafe().closeForcibly();
        }
    }

    /** Counts the connection for a tenant, or refuses. */
    void claim(Channel connection, String tenant) {
        SharedBudget.Lease before = connection.attr(LEASE).get();
        if (before == null || !before.tenant().equals(tenant)) {
            SharedBudget.Lease lease = budget.lease(tenant);
            lease.take(1);
            replace(connection, lease);
        }
    }

    private long most() {
        return most;
    }

    private synchronized void replace(Channel connection, SharedBudget.@Nullable Lease lease) {
        SharedBudget.Lease before = connection.attr(LEASE).getAndSet(lease);
        if (before != null) {
            before.close();
        }
        unclaimed.remove(connection);
        if (lease != null && !connection.isOpen()) {
            lease.close();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Its close future has a listener.
    private synchronized boolean makeRoom(Channel listener) {
        if (System.nanoTime() - countedAtNanos > RECOUNT_NANOS) {
            recount();
        }
        if (open - closing.size() < most) {
            return true;
        }
        if (unclaimed.isEmpty()) {
            return false;
        }
        Channel oldest = unclaimed.iterator().next();
        unclaimed.remove(oldest);
        closing.add(oldest);
        listener.config().setAutoRead(closing.size() < MAX_CLOSING);
        oldest.close();
        return true;
    }

    private synchronized void opened(Channel connection) {
        open++;
        unclaimed.add(connection);
    }

    private synchronized void closed(Channel listener, Channel connection) {
        open--;
        replace(connection, null);
        if (closing.remove(connection)) {
            listener.config().setAutoRead(true);
        }
    }

    /** The other files grow with the data, so they are counted again now and then. */
    private void recount() {
        countedAtNanos = System.nanoTime();
        long limit = OpenFiles.limit();
        long others = Math.max(0, OpenFiles.count() - open);
        most = Math.min(mostForHeap, limit - others - Math.max(MIN_SPARE_FILES, limit / 16));
    }
}
