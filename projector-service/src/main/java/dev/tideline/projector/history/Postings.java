package dev.tideline.projector.history;

import com.google.protobuf.ByteString;
import dev.tideline.projector.rows.PostingRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import dev.tideline.storage.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** The seqs of one term. It reads further ahead while it uses what it has read, and a row at a time while it leaps. */
final class Postings implements Positions {
    private static final int MAX_AHEAD_BYTES = 512 * 1024;
    private static final int MAX_AHEAD_ROWS = 1024;

    private final Slot<PostingRow> term;
    private final Order order;
    private final List<PostingRow> rows = new ArrayList<>(1);
    private int rowsAhead;
    private int rowsUsed;
    private int loadedBytes;
    private boolean hasLaterRows = true;
    private int row;
    private int step;
    private long found = Long.MIN_VALUE;

    /** {@code rowsAhead} is how many to read at first. */
    Postings(Slot<PostingRow> term, Order order, int rowsAhead) {
        this.term = term;
        this.order = order;
        this.rowsAhead = rowsAhead;
    }

    @Override
    public long seek(long position) {
        if (found >= position) {
            return found;
        }
        int rowBefore = row;
        while (row < rows.size() && positionAt(rows.get(row).getSeqsCount() - 1) < position) {
            row++;
            step = 0;
        }
        if (row == rows.size()) {
            if (hasLaterRows) {
                load(position);
            }
            if (row == rows.size()) {
                found = END;
                return END;
            }
        } else if (row > rowBefore) {
            rowsUsed++;
        }
        while (positionAt(step) < position) {
            step++;
        }
        found = positionAt(step);
        return found;
    }

    /** The encoded event at a position, if the last seek ended there and this term holds it. Otherwise it is empty. */
    ByteString eventAt(long position) {
        return found == position ? History.eventAt(rows.get(row), indexAt(step)) : ByteString.EMPTY;
    }

    private int indexAt(int stepInRow) {
        return order == Order.ASCENDING ? stepInRow : rows.get(row).getSeqsCount() - 1 - stepInRow;
    }

    private long positionAt(int stepInRow) {
        long seq = rows.get(row).getSeqs(indexAt(stepInRow));
        return order == Order.ASCENDING ? seq : -seq;
    }

    private void load(long position) {
        if (!rows.isEmpty()) {
            rowsAhead = 2 * (rowsUsed + 1) > rows.size() ? Math.min(MAX_AHEAD_ROWS, 2 * rows.size()) : 1;
        }
        rows.clear();
        row = 0;
        step = 0;
        rowsUsed = 0;
        loadedBytes = 0;
        hasLaterRows = false;
        Key at = term.at(Math.abs(position)).key();
        if (order == Order.ASCENDING) {
            scan(at, term.key().end(), order, this::take);
            return;
        }
        // A row is filed under its last seq, so the first at or after this one may hold earlier ones too.
        scan(
                at,
                term.key().end(),
                Order.ASCENDING,
                (key, straddling) -> straddling.getSeqs(0) <= -position && !rows.add(straddling));
        scan(term.key(), at, order, this::take);
    }

    private boolean take(Key key, PostingRow next) {
        rows.add(next);
        loadedBytes += next.getWeight();
        hasLaterRows = rows.size() >= rowsAhead || loadedBytes >= MAX_AHEAD_BYTES;
        return !hasLaterRows;
    }

    private void scan(Key from, Key to, Order direction, BiPredicate<Key, PostingRow> visitor) {
        term.snapshot().scanWeighed(History.POSTINGS, from, to, direction, PostingRow::getWeight, visitor);
    }
}
