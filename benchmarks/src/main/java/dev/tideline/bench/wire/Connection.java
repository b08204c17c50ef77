package dev.tideline.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;

/** One socket. A subclass knows the protocol. */
public abstract class Connection {
    private final Loop loop;
    private final SelectionKey key;
    private final SocketChannel channel;
    private final ArrayDeque<ByteBuffer> unsent = new ArrayDeque<>();
    private final Leftover leftover = new Leftover();

    Connection(Loop loop, InetSocketAddress address) {
        this(loop, loop.connect(address));
    }

    Connection(Loop loop, SelectionKey key) {
        this.loop = loop;
        this.key = key;
        channel = (SocketChannel) key.channel();
        key.attach(this);
    }

    /** Consumes every whole frame, and leaves the position at the start of the first partial one. */
    abstract void parse(ByteBuffer in);

    /** The other side has closed. */
    void ended(IOException cause) {
        throw new UncheckedIOException(cause);
    }

    public final void send(String text) {
        send(text.getBytes(UTF_8));
    }

    public final void send(byte[] bytes) {
        send(bytes, 0, bytes.length);
    }

    final void send(byte[] bytes, int from, int to) {
        if (unsent.isEmpty()) {
            loop.flushSoon(this);
        }
        unsent.add(ByteBuffer.wrap(bytes, from, to - from));
    }

    public final void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final int read(ByteBuffer in) {
        int start = in.position();
        try {
            int count = channel.read(in);
            if (count < 0) {
                throw new EOFException("the server closed a connection");
            }
            leftover.prependTo(in.flip().position(start));
            parse(in);
            leftover.keep(in);
            return count;
        } catch (IOException e) {
            ended(e);
            return 0;
        }
    }

    final void write(ByteBuffer out) {
        try {
            do {
                gather(out);
                discard(channel.write(out));
            } while (!unsent.isEmpty() && !out.hasRemaining());
        } catch (IOException e) {
            ended(e);
            return;
        }
        key.interestOps(SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }

    private void gather(ByteBuffer out) {
        out.clear();
        for (ByteBuffer next : unsent) {
            out.put(next.slice(next.position(), Math.min(next.remaining(), out.remaining())));
            if (!out.hasRemaining()) {
                break;
            }
        }
        out.flip();
    }

    private void discard(int written) {
        while (!unsent.isEmpty() && unsent.element().remaining() <= written) {
            written -= unsent.remove().remaining();
        }
        if (written > 0) {
            unsent.element().position(unsent.element().position() + written);
        }
    }
}
