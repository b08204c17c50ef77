package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Gathers one page of a list, bounded in rows and in bytes. Its token is the last row's key within the table. */
public final class Page<T extends MessageLite> {
    public static final int MAX_ROWS = 1000;
    private static final int MAX_BYTES = 3 * 1024 * 1024;

    private static final int MAX_BATCH_BYTES = 16 * 1024 * 1024;

    private final Key table;
    private final Budget budget;
    private final Key from;
    private final int limit;
    private final List<T> items = new ArrayList<>();
    private Key lastKey = Key.ROOT;
    private int bytes;
    private boolean more;

    public Page(Slot<?> rows, String token, int limit) {
        table = rows.key();
        budget = rows.snapshot().budget();
        this.limit = limit;
        try {
            from = token.isEmpty()
                    ? table
                    : table.plus(Base64.getUrlDecoder().decode(token)).next();
        } catch (IllegalArgumentException e) {
            throw Names.wrong("page_token", "a next_page_token", token);
        }
    }

    /** The requested size of a page, where 0 asks for the usual one. */
    public static int limit(int requested, int usual, int most) {
        if (requested < 0 || requested > most) {
            throw Refusal.invalid("limit must be from 1 to " + most + ", not " + requested);
        }
        return requested == 0 ? usual : requested;
    }

    public static int limit(int requested) {
        return limit(requested, MAX_ROWS, MAX_ROWS);
    }

    /** A read by ids has no next page, so it is refused once it has found too much. */
    public static void checkBatchSize(String things, long bytes) {
        if (bytes > MAX_BATCH_BYTES) {
            throw Code.RESOURCE_EXHAUSTED.because(
                    "these " + things + " are more than the limit of 16 MiB: ask for fewer ids");
        }
    }

    public Key from() {
        return from;
    }

    /** False, with the item left out, once the page is full. */
    public boolean offer(Key key, T item) {
        more = items.size() == limit || bytes > MAX_BYTES;
        if (!more) {
            items.add(item);
            bytes += item.getSerializedSize();
            lastKey = key;
        }
        return !more;
    }

    /** Passes over a row that is not listed. False once the read's budget is spent, which ends the page early. */
    public boolean skip(Key key) {
        lastKey = key;
        more = budget.isSpent();
        return !more;
    }

    public List<T> items() {
        return items;
    }

    public boolean hasMore() {
        return more;
    }

    public String nextToken() {
        return more ? Base64.getUrlEncoder().withoutPadding().encodeToString(lastKey.after(table)) : "";
    }
}
