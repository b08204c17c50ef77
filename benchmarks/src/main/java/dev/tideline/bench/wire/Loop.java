package dev.tideline.bench.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Drives connections on the calling thread, and closes them all at the end. */
public final class Loop implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int IO_BYTES = 256 << 10;
    private static final int BACKLOG = 4096;
    /** Room in front of each read for what the last one left over, which may be a whole response. */
    private static final int HEADROOM_BYTES = 16 << 20;

    // All of a thread's connections share these, so they stay in the CPU's cache.
    private static final ThreadLocal<ByteBuffer> IN =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(HEADROOM_BYTES + IO_BYTES));
    private static final ThreadLocal<ByteBuffer> OUT =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(IO_BYTES));

    private final ByteBuffer in = IN.get();
    private final ByteBuffer out = OUT.get();

    private final Selector selector;
    private final ArrayDeque<Connection> unflushed = new ArrayDeque<>();
    private long bytesRead;

    public Loop() {
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs until the condition holds, and fails after a minute. */
    public void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("waited " + PATIENCE.toSeconds() + " s for " + what);
            }
            poll(100);
        }
    }

    public void runFor(Duration time) {
        runUntil(System.nanoTime() + time.toNanos());
    }

    public void runUntil(long nanoTime) {
        do {
            poll(Math.max(1, (nanoTime - System.nanoTime()) / 1_000_000));
        } while (System.nanoTime() < nanoTime);
    }

    /** Writes what is queued, without waiting for answers. */
    public void flush() {
        while (!unflushed.isEmpty()) {
            unflushed.remove().write(out);
        }
    }

    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() {
        try (selector) {
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SelectionKey connect(InetSocketAddress address) {
        try {
            return register(SocketChannel.open(address));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot connect to " + address + ": " + e.getMessage(), e);
        }
    }

    /** Takes connections on a free port of loopback, which it returns. */
    int listen(Consumer<SelectionKey> onConnection) {
        try {
            ServerSocketChannel listener = ServerSocketChannel.open()
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
            Runnable accept = () -> {
                try {
                    onConnection.accept(register(listener.accept()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, accept);
            return listener.socket().getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SelectionKey register(SocketChannel channel) throws IOException {
        return channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                .configureBlocking(false)
                .register(selector, SelectionKey.OP_READ);
    }

    void flushSoon(Connection connection) {
        unflushed.add(connection);
    }

    private void poll(long timeoutMillis) {
        flush();
        try {
            selector.select(this::serve, timeoutMillis);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(SelectionKey key) {
        if (key.attachment() instanceof Runnable accept) {
            accept.run();
            return;
        }
        Connection connection = (Connection) key.attachment();
        if (key.isWritable()) {
            connection.write(out);
        }
        if (key.isReadable()) {
            bytesRead += connection.read(in.clear().position(HEADROOM_BYTES));
        }
        flush();
    }
}
