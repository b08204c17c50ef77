package dev.tideline.transport.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.ItemCount;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.transport.json.ProtoJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/** How a call's messages are written. */
public enum Encoding {
    BINARY,
    JSON;

    private static final int ROOMY_BYTES = 256 * 1024;

    Message decode(byte[] bytes, Message prototype) {
        if (this == JSON) {
            return bytes.length == 0 ? prototype : ProtoJson.parse(bytes, prototype);
        }
        try {
            countItems(CodedInputStream.newInstance(bytes), prototype.getDescriptorForType(), new ItemCount());
            return DiscardUnknownFieldsParser.wrap(prototype.getParserForType()).parseFrom(bytes);
        } catch (IOException e) {
            throw Refusal.invalid("the body is not a protobuf "
                    + prototype.getDescriptorForType().getName() + ": " + e.getMessage());
        }
    }

    private static void countItems(CodedInputStream in, Descriptor type, ItemCount count) throws IOException {
        int[] sizes = new int[type.getFields().size()];
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            Descriptors.FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field != null && field.isRepeated()) {
                count.add(field, ++sizes[field.getIndex()]);
            }
            if (field != null
                    && field.isRepeated()
                    && field.getType() == Descriptors.FieldDescriptor.Type.MESSAGE
                    && !field.isMapField()
                    && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                int outer = in.pushLimit(in.readRawVarint32());
                countItems(in, field.getMessageType(), count);
                in.popLimit(outer);
            } else if (!in.skipField(tag)) {
                return;
            }
        }
    }

    /** {@code growth} is told of the memory that this takes beside the message's own. */
    ByteBuffer encode(Descriptor type, byte[] wire, IntConsumer growth) {
        if (this == BINARY) {
            return ByteBuffer.wrap(wire);
        }
        // Large messages are mostly text, which JSON lengthens little.
        JsonBytes json =
                new JsonBytes(wire.length + Math.max(wire.length / 4, Math.min(wire.length, ROOMY_BYTES)) + 64, growth);
        ProtoJson.print(type, wire, 0, wire.length, json);
        return json.toBuffer();
    }
}
