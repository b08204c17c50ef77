package dev.tideline.bench.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.tideline.v1.Event;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Finds the seqs in Tideline's answers, in JSON or binary, without decoding them. */
public final class TidelineFrames {
    private static final int ENVELOPE_BYTES = 5;
    private static final int SEQ_TAG = 0x08;
    private static final String SEQ_JSON = "{\"seq\":\"";
    private static final String ITEM_START = "{\"id\":\"";
    private static final int EPOCH_AND_DASH_BYTES = 17;

    private TidelineFrames() {}

    /** The seq of an OperationResponse. */
    public static long acknowledged(ByteBuffer body) {
        return seqAt(body, body.position());
    }

    /** Reads a page of the feed. Items tend to have one length, so it looks one length ahead before it searches. */
    public static void readPage(ByteBuffer body, Reader reader) {
        int stride = 0;
        int id = Bytes.after(body, body.position(), body.limit(), ITEM_START);
        while (id >= 0) {
            reader.event(Bytes.hex(body, id + EPOCH_AND_DASH_BYTES));
            int next = stride > 0 && Bytes.matches(body, id + stride - ITEM_START.length(), ITEM_START)
                    ? id + stride
                    : Bytes.after(body, id, body.limit(), ITEM_START);
            stride = next - id;
            id = next;
        }
    }

    static void readStream(ByteBuffer in, Reader reader) {
        int at = in.position();
        while (in.limit() - at >= ENVELOPE_BYTES) {
            int start = at + ENVELOPE_BYTES;
            int end = start + in.getInt(at + 1);
            if (end > in.limit()) {
                break;
            }
            if (in.get(at) != 0) {
                throw new IllegalStateException("a stream ended: " + Bytes.text(in, start, end));
            }
            long seq = seqAt(in, start);
            if (seq > 0) {
                reader.event(seq);
            } else {
                readUnsaved(in.slice(start, end - start), reader);
            }
            at = end;
        }
        in.position(at);
    }

    private static long seqAt(ByteBuffer in, int at) {
        if (in.get(at) != SEQ_TAG) {
            return Bytes.matches(in, at, SEQ_JSON) ? Bytes.decimal(in, at + SEQ_JSON.length()) : 0;
        }
        long seq = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get(++at);
            seq |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return seq;
            }
        }
    }

    private static void readUnsaved(ByteBuffer frame, Reader reader) {
        Event.Builder event = Event.newBuilder();
        try {
            if (frame.get(0) == '{') {
                JsonFormat.parser().merge(Bytes.text(frame), event);
            } else {
                event.mergeFrom(Event.parseFrom(frame));
            }
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
        if (event.getResync()) {
            throw new IllegalStateException("a stream was told to resync");
        }
        if (event.getCaughtUp()) {
            reader.ready();
        }
    }
}
