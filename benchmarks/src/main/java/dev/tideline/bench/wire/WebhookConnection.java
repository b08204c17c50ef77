package dev.tideline.bench.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.function.IntFunction;

/** A receiver's end of a connection. It finds each item's seq, and answers 204. It checks no signature. */
public final class WebhookConnection extends Connection {
    private static final byte[] TAKEN = "HTTP/1.1 204 No Content\r\n\r\n".getBytes(US_ASCII);
    private static final String OPENING = "POST /";

    /** An item's id follows. An actor's id does not come first. */
    private static final String ITEM = "{\"id\":\"";

    private static final int EPOCH_CHARS = 17;

    private final IntFunction<Reader> readers;

    private WebhookConnection(Loop loop, SelectionKey key, IntFunction<Reader> readers) {
        super(loop, key);
        this.readers = readers;
    }

    /** Returns the start of a URL, to which each webhook adds the number of its reader. */
    public static String listen(Loop loop, IntFunction<Reader> readers) {
        return "http://127.0.0.1:" + loop.listen(key -> new WebhookConnection(loop, key, readers)) + "/";
    }

    @Override
    void parse(ByteBuffer in) {
        for (int body = bodyOf(in); body >= 0; body = bodyOf(in)) {
            int end = body + (int) Bytes.decimal(in, Bytes.after(in, in.position(), body, "content-length: "));
            if (end > in.limit()) {
                return;
            }
            Reader reader = readers.apply((int) Bytes.decimal(in, in.position() + OPENING.length()));
            for (int id = Bytes.after(in, body, end, ITEM); id >= 0; id = Bytes.after(in, id, end, ITEM)) {
                reader.event(Bytes.hex(in, id + EPOCH_CHARS));
            }
            in.position(end);
            send(TAKEN);
        }
    }

    /** Tideline closes one that is idle, or whose webhook is deleted. */
    @Override
    void ended(IOException cause) {
        close();
    }

    private static int bodyOf(ByteBuffer in) {
        return Bytes.after(in, in.position(), in.limit(), "\r\n\r\n");
    }
}
