package dev.tideline.gateway.sse;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.store.Block;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.json.JsonBytes;

/** The text/event-stream syntax. The JSON in it is on one line, as every control character is escaped. */
final class SseFrames {
    static final String CONTENT_TYPE = "text/event-stream";
    private static final byte[] ID = JsonBytes.literal("id: ");
    private static final byte[] DATA = JsonBytes.literal("\ndata: ");

    private SseFrames() {}

    /** An empty name or id is left out. A frame with no id leaves the reader's last one as it is. */
    static byte[] frame(String name, String id, byte[] json) {
        return close(new JsonBytes(json.length + 96)
                        .raw((name.isEmpty() ? "" : "event: " + name + "\n") + (id.isEmpty() ? "" : "id: " + id + "\n")
                                + "data: ")
                        .raw(json))
                .toArray();
    }

    /** The start of a saved event's frame, for its JSON to be appended to. */
    static JsonBytes open(Block block, int slot, JsonBytes frame) {
        return frame.raw(ID)
                .raw(block.bytes(), block.idOffset(slot), EventId.LENGTH)
                .raw(DATA);
    }

    static JsonBytes close(JsonBytes frame) {
        return frame.raw('\n').raw('\n');
    }

    /** Not named {@code error}, which EventSource keeps for a broken connection. */
    static byte[] end(Refusal reason) {
        return frame("end", "", Exchange.errorJson(reason));
    }
}
