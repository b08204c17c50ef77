package dev.tideline.projector.tail;

import com.google.protobuf.ByteString;
import dev.tideline.domain.wire.WireWriter;
import dev.tideline.projector.rows.TailChunkRow;
import java.util.ArrayList;
import java.util.List;

/** Reads a row of the tail. Format 2 stored each event from the first byte in which it differs from the one before. */
final class TailChunks {
    private TailChunks() {}

    static List<ByteString> unpack(TailChunkRow row) {
        if (row.getSharedLengthsCount() == 0) {
            return new ArrayList<>(row.getRestsList());
        }
        List<ByteString> events = new ArrayList<>(row.getRestsCount());
        WireWriter joined = new WireWriter();
        for (int index = 0; index < row.getRestsCount(); index++) {
            events.add(joined.keep(row.getSharedLengths(index))
                    .raw(row.getRests(index))
                    .toByteString());
        }
        return events;
    }
}
