package dev.tideline.runtime.rpc;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.json.ProtoJson;

/** How a call's messages are written. */
public enum Encoding {
    BINARY,
    JSON;

    Message decode(byte[] bytes, Message prototype) {
        if (this == JSON) {
            return bytes.length == 0 ? prototype : ProtoJson.parse(bytes, prototype);
        }
        try {
            return DiscardUnknownFieldsParser.wrap(prototype.getParserForType()).parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw Refusal.invalid("the body is not a protobuf "
                    + prototype.getDescriptorForType().getName() + ": " + e.getMessage());
        }
    }

    byte[] encode(Descriptor type, byte[] wire) {
        return this == JSON ? ProtoJson.print(type, wire) : wire;
    }
}
