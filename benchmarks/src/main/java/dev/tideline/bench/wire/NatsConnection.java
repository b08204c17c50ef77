package dev.tideline.bench.wire;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.LongConsumer;

/** The NATS protocol, with what JetStream adds: acknowledgements, push deliveries, flow control and direct gets. */
public final class NatsConnection extends Connection {
    private static final String REPLY_SID = "1";
    private static final String PUSH_SID = "2";

    private final String inbox;
    private final ArrayDeque<LongConsumer> calls = new ArrayDeque<>();
    private Reader reader = seq -> {};

    /** The name must be unique on the server. */
    public NatsConnection(Loop loop, InetSocketAddress address, String name) {
        super(loop, address);
        inbox = name;
        send("CONNECT {\"verbose\":false,\"headers\":true,\"no_responders\":true,\"protocol\":1}\r\n");
        send("SUB " + inbox + " " + REPLY_SID + "\r\n");
    }

    /** The subject for replies. */
    public String inbox() {
        return inbox;
    }

    /** Subscribes to a new subject for a push consumer to deliver to, and returns it. */
    public String receivePushes(Reader reader) {
        this.reader = reader;
        send("SUB " + inbox + ".push " + PUSH_SID + "\r\n");
        return inbox + ".push";
    }

    /** Expects one more reply. Replies come in the order of their requests. */
    public void expect(LongConsumer answered) {
        calls.add(answered);
    }

    public void request(String subject, String asciiBody, LongConsumer answered) {
        expect(answered);
        send("PUB " + subject + " " + inbox + " " + asciiBody.length() + "\r\n" + asciiBody + "\r\n");
    }

    /** A request whose reply is a batch of stored messages. */
    public void requestBatch(String subject, String asciiBody, Reader reader, LongConsumer answered) {
        this.reader = reader;
        request(subject, asciiBody, answered);
    }

    @Override
    void parse(ByteBuffer in) {
        for (int body = Bytes.lineEnd(in, in.position()); body >= 0; body = Bytes.lineEnd(in, in.position())) {
            int line = in.position();
            int end = body;
            byte verb = in.get(line);
            if (verb == 'M' || verb == 'H') {
                int size = Bytes.fieldStart(in, body, ' ');
                end += (int) Bytes.decimal(in, size) + 2;
                if (end > in.limit()) {
                    return;
                }
                int sid = Bytes.after(in, line + "HMSG ".length(), body, " ");
                if (verb == 'H') {
                    withHeaders(in, sid, body, end);
                } else if (Bytes.matches(in, sid, PUSH_SID)) {
                    reader.event(pushedSeq(in, size));
                } else {
                    reply(in, body, end);
                }
            } else if (Bytes.matches(in, line, "PING")) {
                send("PONG\r\n");
            } else if (verb == '-') {
                throw failure(in, line, end);
            }
            in.position(end);
        }
    }

    /** A push's reply subject ends with the stream's seq, the consumer's seq, a time and a pending count. */
    private static long pushedSeq(ByteBuffer in, int subjectEnd) {
        int at = subjectEnd;
        for (int field = 0; field < 4; field++) {
            at = Bytes.fieldStart(in, at - 1, '.');
        }
        return Bytes.decimal(in, at);
    }

    private void reply(ByteBuffer in, int body, int end) {
        if (Bytes.after(in, body, end, "\"error\"") >= 0) {
            throw failure(in, body, end);
        }
        int seq = Bytes.after(in, body, end, "\"seq\":");
        calls.remove().accept(seq < 0 ? 0 : Bytes.decimal(in, seq));
    }

    private void withHeaders(ByteBuffer in, int sid, int body, int end) {
        int status = body + "NATS/1.0".length();
        if (in.get(status) == '\r') {
            reader.event(Bytes.decimal(in, Bytes.after(in, status, end, "Nats-Sequence: ")));
        } else if (Bytes.matches(in, status, " 204")) {
            calls.remove().accept(0);
        } else if (Bytes.matches(in, status, " 100 FlowControl")) {
            send("PUB " + Bytes.text(in, sid, body).split(" ", -1)[1] + " 0\r\n\r\n");
        } else if (!Bytes.matches(in, status, " 100")) {
            throw failure(in, body, end);
        }
    }

    private static IllegalStateException failure(ByteBuffer in, int from, int to) {
        return new IllegalStateException("NATS: " + Bytes.text(in, from, to).strip());
    }
}
