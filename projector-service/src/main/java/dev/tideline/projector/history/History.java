package dev.tideline.projector.history;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.projector.rows.PostingRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.v1.StoredEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The rows of a tenant's appended events. A row lists some seqs of one term, and is written without reading any. The rows of
 * {@link Terms#ALL} hold the events. Those of an event's first object id hold it again if it is small, so that an aggregate's
 * events lie together.
 */
public final class History {
    static final Table<PostingRow> POSTINGS = Table.ofBulk('h', PostingRow.getDefaultInstance(), PostingRow.parser());

    /** Reading any event of a row costs the whole row. */
    private static final int ROW_BYTES = 8 * 1024;

    private static final int COPIED_BYTES = 4 * 1024;

    /** Copies spare later reads a look-up, which is not worth making the largest Appends a quarter slower. */
    private static final int COPIED_BYTES_AN_OPERATION = 1024 * 1024;

    private static final int SEQ_BYTES = 5;

    private History() {}

    static Slot<PostingRow> rowsOf(TenantState state, String term) {
        return state.in(POSTINGS).at(term);
    }

    /** Files one operation's events. */
    public static void add(Edit edit, List<StoredEvent> events) {
        Map<String, RowWriter> writers = new HashMap<>();
        Function<String, RowWriter> writerOf =
                term -> writers.computeIfAbsent(term, absent -> new RowWriter(edit, rowsOf(edit.state(), term)));
        Map<String, List<String>> typeTerms = new HashMap<>();
        long bytes = 0;
        for (StoredEvent event : events) {
            ByteString encoded = event.toByteString();
            long seq = event.getSeq();
            bytes += encoded.size();
            boolean copied = encoded.size() <= COPIED_BYTES && bytes <= COPIED_BYTES_AN_OPERATION;
            writerOf.apply(Terms.ALL).add(seq, encoded);
            for (int index = 0; index < event.getObjectIdsCount(); index++) {
                writerOf.apply(Terms.object(event.getObjectIds(index)))
                        .add(seq, index == 0 && copied ? encoded : ByteString.EMPTY);
            }
            for (String term : typeTerms.computeIfAbsent(
                    event.getType(),
                    type -> TypePatterns.indexedFor(type).stream()
                            .map(Terms::type)
                            .toList())) {
                writerOf.apply(term).add(seq, ByteString.EMPTY);
            }
            for (String term : Terms.scopes(event)) {
                writerOf.apply(term).add(seq, ByteString.EMPTY);
            }
        }
        writers.values().forEach(RowWriter::flush);
    }

    /** Joins the rows that a batch's operations wrote for the same term, as each is a record of the changelog. */
    public static void joinRows(Overlay overlay, TenantState state) {
        Slot<PostingRow> all = state.in(POSTINGS);
        Edit edit = new Edit(overlay, state);
        List<Key> written = overlay.changedBelow(all);
        for (int first = 0, end = 1; first < written.size(); first = end++) {
            Slot<PostingRow> term = all.moved(written.get(first).withoutLastNumber());
            while (end < written.size() && written.get(end).startsWith(term.key())) {
                end++;
            }
            if (end - first > 1) {
                RowWriter writer = new RowWriter(edit, term);
                for (Key key : written.subList(first, end)) {
                    PostingRow row = overlay.withdraw(all.moved(key));
                    for (int index = 0; index < row.getSeqsCount(); index++) {
                        writer.add(row.getSeqs(index), eventAt(row, index));
                    }
                }
                writer.flush();
            }
        }
    }

    /** Empty where the row has only the seq. */
    static ByteString eventAt(PostingRow row, int index) {
        return row.getEventsCount() == 0 ? ByteString.EMPTY : row.getEvents(index);
    }

    private static final class RowWriter {
        private final Edit edit;
        private final Slot<PostingRow> term;
        private final PostingRow.Builder row = PostingRow.newBuilder();
        private long lastSeq;

        RowWriter(Edit edit, Slot<PostingRow> term) {
            this.edit = edit;
            this.term = term;
        }

        void add(long seq, ByteString event) {
            if (seq == lastSeq) {
                // An event may name an id twice.
                return;
            }
            if (row.getWeight() + event.size() > ROW_BYTES) {
                flush();
            }
            if (!event.isEmpty() || row.getEventsCount() > 0) {
                while (row.getEventsCount() < row.getSeqsCount()) {
                    row.addEvents(ByteString.EMPTY);
                }
                row.addEvents(event);
            }
            row.addSeqs(seq).setWeight(row.getWeight() + SEQ_BYTES + event.size());
            lastSeq = seq;
        }

        void flush() {
            if (row.getSeqsCount() > 0) {
                edit.put(term.at(lastSeq), row.build());
                row.clear();
            }
        }
    }
}
