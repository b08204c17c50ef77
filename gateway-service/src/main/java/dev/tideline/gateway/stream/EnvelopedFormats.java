package dev.tideline.gateway.stream;

import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.runtime.json.JsonBytes;
import dev.tideline.runtime.json.ProtoJson;
import dev.tideline.runtime.rpc.Encoding;
import dev.tideline.runtime.rpc.Frames;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;
import java.util.function.Function;

/** The enveloped frames of Connect, gRPC and gRPC-Web. */
public final class EnvelopedFormats {

    /** Blocks already hold these frames. */
    private static final StreamFormat BINARY = new StreamFormat() {
        private final Function<Event, byte[]> unsaved = EnvelopedFormats::binaryFrame;

        @Override
        public Scan.Sink writerTo(ByteBuf out, boolean live) {
            return (block, slot) -> {
                out.writeBytes(block.bytes(), block.frameOffset(slot), Frames.HEADER_BYTES + block.eventLength(slot));
                return true;
            };
        }

        @Override
        public Function<Event, byte[]> unsaved() {
            return unsaved;
        }
    };

    private static final StreamFormat JSON = new RenderedFormat(
            (block, slot) -> Frames.wrap(0, json(block, slot)), event -> Frames.wrap(0, ProtoJson.print(event)));

    private EnvelopedFormats() {}

    public static StreamFormat of(Encoding encoding) {
        return encoding == Encoding.JSON ? JSON : BINARY;
    }

    private static byte[] binaryFrame(Event event) {
        return Frames.wrap(0, event.toByteArray());
    }

    /** A stored event in proto3 JSON. */
    public static byte[] json(Block block, int slot) {
        JsonBytes json = new JsonBytes(3 * block.eventLength(slot));
        ProtoJson.print(Event.getDescriptor(), block.bytes(), block.eventOffset(slot), block.eventLength(slot), json);
        return json.toArray();
    }
}
