package dev.tideline.gateway.sse;

import dev.tideline.domain.event.EventId;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.stream.RenderedFormat;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.Event;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Subscribe's events, unnamed, in proto3 JSON. */
final class SubscribeFormat extends RenderedFormat {
    SubscribeFormat() {
        super(SubscribeFormat::saved, event -> SseFrames.frame("", "", ProtoJson.print(event)));
    }

    @Override
    public byte[] marker(Event event, @Nullable EventId resumeAt) {
        return SseFrames.frame("", Objects.toString(resumeAt, ""), ProtoJson.print(event));
    }

    private static void saved(Block block, int slot, JsonBytes frame) {
        SseFrames.open(block, slot, frame);
        ProtoJson.print(Event.getDescriptor(), block.bytes(), block.eventOffset(slot), block.eventLength(slot), frame);
        SseFrames.close(frame);
    }
}
