package dev.tideline.gateway.feed;

import com.google.protobuf.UnsafeByteOperations;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.internal.WebhookPage;
import dev.tideline.transport.json.JsonBytes;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One page of the feed, as JSON. */
final class FeedPage implements Scan.Sink {
    private static final String OPENING = "{\"items\":";

    private static final int USUAL_ITEM_BYTES = 480;

    private final FeedQuery query;
    private final JsonBytes json;
    private final ItemWriter items;
    private final EventId head;
    private final int maxBytes;
    private int count;
    private long firstSeq;
    private long lastSeq;
    private @Nullable EventId next;
    private boolean more;
    private boolean expired;

    private FeedPage(FeedQuery query, EventId head, int maxBytes, long possibleItems) {
        this.query = query;
        this.head = head;
        this.maxBytes = maxBytes;
        json = new JsonBytes(128 + USUAL_ITEM_BYTES * (int) Math.max(0, Math.min(query.limit(), possibleItems)))
                .raw(OPENING)
                .raw('[');
        items = new ItemWriter(json);
    }

    /** A page of very large items ends once it has passed {@code maxBytes}, with {@code has_more}. */
    static FeedPage read(Consistency.Position position, FeedQuery query, int maxBytes, long sinceMs) {
        EventId head = new EventId(position.epoch(), position.seq());
        if (query.fromNow()) {
            return new FeedPage(query, head, 0, 0).end(head, false);
        }
        OptionalLong start = query.newestFirst()
                ? startBackwards(position, query.cursor(), sinceMs)
                : Feed.startForwards(position, query.cursor(), sinceMs);
        if (start.isEmpty()) {
            return expired(query, head);
        }
        TenantLog log = position.log();
        int direction = query.newestFirst() ? -1 : 1;
        long first = start.getAsLong();
        long last = query.newestFirst() ? log.firstSince(sinceMs, head.seq()) : head.seq();
        FeedPage page = new FeedPage(query, head, maxBytes, (last - first) * direction + 1);
        long reached = Scan.walk(log.blocks(), query.selection(position.view()), first, last, direction, page);
        if (!log.epoch().equals(position.epoch()) || (!query.newestFirst() && first <= last && first < log.floor())) {
            // The log was cut under the scan.
            if (query.cursor() == null) {
                throw Code.UNAVAILABLE.because("the log moved on during the read: retry");
            }
            return expired(query, head);
        }
        boolean more = reached != last;
        // A page that stops early names its last item, unless it has none.
        long next = more && page.count > 0 ? page.lastSeq : reached;
        return page.end(query.newestFirst() && !more ? null : new EventId(position.epoch(), next), more);
    }

    private static OptionalLong startBackwards(Consistency.Position position, @Nullable EventId before, long sinceMs) {
        if (before == null) {
            return OptionalLong.of(position.seq());
        }
        return Feed.startForwards(position, before, sinceMs).isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(before.seq() - 1);
    }

    static FeedPage expired(FeedQuery query, EventId head) {
        FeedPage page = new FeedPage(query, head, 0, 0);
        page.expired = true;
        return page.end(null, false);
    }

    @Override
    public boolean take(Block block, int slot) {
        if (count == query.limit() || json.size() > maxBytes) {
            return false;
        }
        if (count++ > 0) {
            json.raw(',');
        } else {
            firstSeq = block.seqAt(slot);
        }
        items.write(block, slot);
        lastSeq = block.seqAt(slot);
        return true;
    }

    /** Whether a long poll should wait rather than send this. */
    boolean isUneventful() {
        return count == 0 && !more && !expired;
    }

    /** It may be asked for only once. */
    ByteBuffer json() {
        return json.raw(",\"next_cursor\":" + (next == null ? "null" : "\"" + next + "\"") + ",\"has_more\":" + more
                        + ",\"cursor_expired\":" + expired + "}")
                .toBuffer();
    }

    WebhookPage forWebhook() {
        WebhookPage.Builder page = WebhookPage.newBuilder()
                .setItems(UnsafeByteOperations.unsafeWrap(
                        json.toBuffer().array(), OPENING.length(), json.size() - OPENING.length()))
                .setCount(count)
                .setNextCursor(Objects.requireNonNullElse(next, head).toString())
                .setHasMore(more)
                .setCursorExpired(expired);
        if (count > 0) {
            page.setFirstId(new EventId(head.epoch(), firstSeq).toString())
                    .setLastId(new EventId(head.epoch(), lastSeq).toString());
        }
        return page.build();
    }

    private FeedPage end(@Nullable EventId nextCursor, boolean hasMore) {
        next = nextCursor;
        more = hasMore;
        json.raw(']');
        return this;
    }
}
