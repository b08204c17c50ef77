package dev.tideline.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.LongConsumer;

/** Pipelined RESP 2. Entries have the ids 0-1, 0-2 and so on, so any such string in a reply is a seq. */
public final class RedisConnection extends Connection {
    private record Call(int replies, Reader reader, LongConsumer answered) {}

    private final ArrayDeque<Call> calls = new ArrayDeque<>();
    /** The values, nested ones too, that the oldest call still waits for. */
    private long values;

    private long lastSeq;

    public RedisConnection(Loop loop, InetSocketAddress address) {
        super(loop, address);
    }

    public static byte[] command(String... asciiWords) {
        StringBuilder command = new StringBuilder("*").append(asciiWords.length).append("\r\n");
        for (String word : asciiWords) {
            command.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        return command.toString().getBytes(UTF_8);
    }

    /** Sends commands that have so many replies. They are answered with the last seq seen on this connection. */
    public void call(byte[] commands, int replies, Reader reader, LongConsumer answered) {
        calls.add(new Call(replies, reader, answered));
        send(commands);
    }

    @Override
    void parse(ByteBuffer in) {
        for (int end = valueEnd(in); end >= 0; end = valueEnd(in)) {
            Call call = calls.element();
            if (values == 0) {
                values = call.replies();
            }
            int at = in.position();
            switch (in.get(at)) {
                case '-' -> throw new IllegalStateException("Redis: " + Bytes.text(in, at, end));
                case '*' -> values += Bytes.decimal(in, at + 1);
                case '$' -> readId(in, Bytes.lineEnd(in, at), call.reader());
                default -> {}
            }
            in.position(end);
            if (--values == 0) {
                calls.remove().answered().accept(lastSeq);
            }
        }
    }

    private void readId(ByteBuffer in, int at, Reader reader) {
        if (in.get(at) == '0') {
            lastSeq = Bytes.decimal(in, at + "0-".length());
            reader.event(lastSeq);
        }
    }

    private static int valueEnd(ByteBuffer in) {
        int end = Bytes.lineEnd(in, in.position());
        if (end >= 0 && in.get(in.position()) == '$') {
            end += (int) Bytes.decimal(in, in.position() + 1) + 2;
        }
        return end <= in.limit() ? end : -1;
    }
}
