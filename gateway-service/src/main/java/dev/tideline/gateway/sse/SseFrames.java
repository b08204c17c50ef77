package dev.tideline.gateway.sse;

import dev.tideline.gateway.store.Block;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.http.Exchange;
import dev.tideline.runtime.json.JsonBytes;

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
                .raw(json));
    }

    /** The start of a saved event's frame, for its JSON to be appended to. */
    static JsonBytes open(Block block, int slot, int capacity) {
        // The stored item starts with its id, after a one-byte tag and a one-byte length.
        int item = block.itemOffset(slot);
        return new JsonBytes(capacity)
                .raw(ID)
                .raw(block.bytes(), item + 2, block.bytes()[item + 1])
                .raw(DATA);
    }

    static byte[] close(JsonBytes frame) {
        return frame.raw('\n').raw('\n').toArray();
    }

    /** Not named {@code error}, which EventSource keeps for a broken connection. */
    static byte[] end(Refusal reason) {
        return frame("end", "", Exchange.errorJson(reason));
    }
}
