package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import dev.tideline.projector.rows.TailChunkRow;
import dev.tideline.runtime.wire.WireWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Packs consecutive events into a row. Each is stored from the first byte in which it differs from the one before. */
final class TailChunks {
    private TailChunks() {}

    static TailChunkRow.Builder pack(List<ByteString> events) {
        TailChunkRow.Builder row = TailChunkRow.newBuilder();
        ByteBuffer previous = ByteBuffer.allocate(0);
        for (ByteString event : events) {
            ByteBuffer bytes = event.asReadOnlyByteBuffer();
            // No two events are equal, as their seqs differ.
            int shared = bytes.mismatch(previous);
            row.addSharedLengths(shared).addRests(event.substring(shared));
            previous = bytes;
        }
        return row;
    }

    static List<ByteString> unpack(TailChunkRow row) {
        List<ByteString> events = new ArrayList<>(row.getRestsCount());
        WireWriter joined = new WireWriter();
        for (int index = 0; index < row.getRestsCount(); index++) {
            int shared = index < row.getSharedLengthsCount() ? row.getSharedLengths(index) : 0;
            events.add(joined.keep(shared).raw(row.getRests(index)).toByteString());
        }
        return events;
    }
}
