package dev.tideline.gateway.sse;

import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.stream.RenderedFormat;
import dev.tideline.runtime.event.EventId;
import dev.tideline.runtime.json.JsonBytes;
import dev.tideline.runtime.json.ProtoJson;
import dev.tideline.v1.Event;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Subscribe's events, unnamed, in proto3 JSON. */
final class SubscribeFormat extends RenderedFormat {
    SubscribeFormat() {
        super(SubscribeFormat::saved, event -> SseFrames.frame("", "", ProtoJson.print(event)));
    }

    @Override
    public byte[] marker(Event event, @Nullable EventId place) {
        return SseFrames.frame("", Objects.toString(place, ""), ProtoJson.print(event));
    }

    private static byte[] saved(Block block, int slot) {
        int length = block.eventLength(slot);
        JsonBytes frame = SseFrames.open(block, slot, 3 * length + 64);
        ProtoJson.print(Event.getDescriptor(), block.bytes(), block.eventOffset(slot), length, frame);
        return SseFrames.close(frame);
    }
}
