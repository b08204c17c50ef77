package dev.tideline.transport.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.transport.json.ProtoJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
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
            checkListSizes(bytes, prototype.getDescriptorForType());
            return DiscardUnknownFieldsParser.wrap(prototype.getParserForType()).parseFrom(bytes);
        } catch (IOException e) {
            throw Refusal.invalid("the body is not a protobuf "
                    + prototype.getDescriptorForType().getName() + ": " + e.getMessage());
        }
    }

    private static void checkListSizes(byte[] bytes, Descriptor type) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(bytes);
        Map<Integer, Integer> sizes = new HashMap<>();
        for (int tag = in.readTag(); tag != 0 && in.skipField(tag); tag = in.readTag()) {
            Descriptors.FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field != null && field.isRepeated()) {
                ProtoJson.checkListSize(field.getName(), sizes.merge(field.getNumber(), 1, Integer::sum));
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
