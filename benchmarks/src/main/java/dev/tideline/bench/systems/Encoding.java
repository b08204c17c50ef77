package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.UncheckedIOException;

/** Connect's two codecs. */
public enum Encoding {
    BINARY("proto"),
    JSON("json");

    final String subtype;

    Encoding(String subtype) {
        this.subtype = subtype;
    }

    byte[] encode(Message message) {
        return this == BINARY ? message.toByteArray() : json(message).getBytes(UTF_8);
    }

    static String json(Message message) {
        try {
            return JsonFormat.printer().omittingInsignificantWhitespace().print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
