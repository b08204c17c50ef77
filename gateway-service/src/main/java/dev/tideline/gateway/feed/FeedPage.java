package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.transport.json.JsonBytes;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One page of the feed, as JSON. */
final class FeedPage implements Scan.Sink {
    /** A page of very large items ends early, with {@code has_more}. */
    private static final int MAX_BYTES = 3 * 1024 * 1024;

    private static final int USUAL_ITEM_BYTES = 480;

    private final FeedQuery query;
    private final JsonBytes json;
    private final ItemWriter items;
    private int count;
    private long lastSeq;
    private boolean settled;

    private FeedPage(FeedQuery query, long possibleItems) {
        this.query = query;
        json = new JsonBytes(128 + USUAL_ITEM_BYTES * (int) Math.max(0, Math.min(query.limit(), possibleItems)))
                .raw("{\"items\":[");
        items = new ItemWriter(json);
    }

    static FeedPage read(Consistency.Position position, FeedQuery query, long sinceMs) {
        long head = position.seq();
        if (query.fromNow()) {
            return new FeedPage(query, 0).end(new EventId(position.epoch(), head), false, false);
        }
        OptionalLong start = query.newestFirst()
                ? startBackwards(position, query.cursor(), sinceMs)
                : Feed.startForwards(position, query.cursor(), sinceMs);
        if (start.isEmpty()) {
            return expired(query);
        }
        TenantLog log = position.log();
        int direction = query.newestFirst() ? -1 : 1;
        long first = start.getAsLong();
        long last = query.newestFirst() ? log.firstSince(sinceMs, head) : head;
        FeedPage page = new FeedPage(query, (last - first) * direction + 1);
        long reached = Scan.walk(log.blocks(), query.selection(position.view()), first, last, direction, page);
        if (!log.epoch().equals(position.epoch()) || (!query.newestFirst() && first <= last && first < log.floor())) {
            // The log was cut under the scan.
            if (query.cursor() == null) {
                throw Code.UNAVAILABLE.because("the log moved on during the read: retry");
            }
            return expired(query);
        }
        boolean more = reached != last;
        // A page that stops early names its last item, unless it has none.
        long next = more && page.count > 0 ? page.lastSeq : reached;
        return page.end(query.newestFirst() && !more ? null : new EventId(position.epoch(), next), more, false);
    }

    private static OptionalLong startBackwards(Consistency.Position position, @Nullable EventId before, long sinceMs) {
        if (before == null) {
            return OptionalLong.of(position.seq());
        }
        return Feed.startForwards(position, before, sinceMs).isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(before.seq() - 1);
    }

    private static FeedPage expired(FeedQuery query) {
        return new FeedPage(query, 0).end(null, false, true);
    }

    @Override
    public boolean take(Block block, int slot) {
        if (count == query.limit() || json.size() > MAX_BYTES) {
            return false;
        }
        if (count++ > 0) {
            json.raw(',');
        }
        items.write(block, slot);
        lastSeq = block.seqAt(slot);
        return true;
    }

    /** Whether a long poll should wait rather than send this. */
    boolean isUneventful() {
        return count == 0 && settled;
    }

    ByteBuffer json() {
        return json.toBuffer();
    }

    private FeedPage end(@Nullable EventId next, boolean more, boolean expired) {
        settled = !more && !expired;
        json.raw("],\"next_cursor\":" + (next == null ? "null" : "\"" + next + "\"") + ",\"has_more\":" + more
                + ",\"cursor_expired\":" + expired + "}");
        return this;
    }
}
