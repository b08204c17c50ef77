package dev.tideline.gateway.sse;

import dev.tideline.domain.event.EventId;
import dev.tideline.gateway.feed.ItemWriter;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.stream.RenderedFormat;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.v1.Event;
import org.jspecify.annotations.Nullable;

/** The feed's items, unnamed, with {@code keep_alive} and {@code cursor_expired} between them. */
final class FeedFormat extends RenderedFormat {
    /**
     * The id of {@code cursor_expired}. EventSource sends it back when it reconnects, which shows that it has been told,
     * so it can be refused for good.
     */
    static final String EXPIRED = "expired";

    private static final byte[] NOTHING = {};

    FeedFormat() {
        super(FeedFormat::saved, typingOrPresence -> NOTHING);
    }

    @Override
    public byte[] marker(Event event, @Nullable EventId resumeAt) {
        if (event.getResync()) {
            return SseFrames.frame("cursor_expired", EXPIRED, JsonBytes.literal("{\"cursor_expired\":true}"));
        }
        return resumeAt == null
                ? NOTHING
                : SseFrames.frame(
                        "keep_alive",
                        resumeAt.toString(),
                        JsonBytes.literal(
                                "{\"next_cursor\":\"" + resumeAt + "\",\"caught_up\":" + event.getCaughtUp() + "}"));
    }

    @Override
    public boolean endsAtResync() {
        return true;
    }

    private static void saved(Block block, int slot, JsonBytes frame) {
        new ItemWriter(SseFrames.open(block, slot, frame)).write(block, slot);
        SseFrames.close(frame);
    }
}
