package dev.tideline.gateway.stream;

import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.transport.rpc.Encoding;
import dev.tideline.transport.rpc.Frames;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;
import java.util.function.Function;

/** The enveloped frames of Connect, gRPC and gRPC-Web. */
public final class EnvelopedFormats {

    private static final byte[] EMPTY_FRAME = Frames.wrap(0, new byte[0]);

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

    private static final StreamFormat JSON =
            new RenderedFormat(EnvelopedFormats::jsonFrame, event -> Frames.wrap(0, ProtoJson.print(event)));

    private EnvelopedFormats() {}

    public static StreamFormat of(Encoding encoding) {
        return encoding == Encoding.JSON ? JSON : BINARY;
    }

    private static byte[] binaryFrame(Event event) {
        return Frames.wrap(0, event.toByteArray());
    }

    private static void jsonFrame(Block block, int slot, JsonBytes frame) {
        frame.raw(EMPTY_FRAME);
        ProtoJson.print(Event.getDescriptor(), block.bytes(), block.eventOffset(slot), block.eventLength(slot), frame);
        frame.putInt(1, frame.size() - Frames.HEADER_BYTES);
    }
}
