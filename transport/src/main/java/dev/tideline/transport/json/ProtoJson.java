package dev.tideline.transport.json;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.shape.JsonDocuments;
import dev.tideline.domain.wire.WireReader;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** The proto3 JSON mapping for the types of Tideline's calls. Stricter than protobuf's JsonFormat, and far faster. */
public final class ProtoJson {

    private static final JsonFactory FACTORY = new JsonFactory();

    private ProtoJson() {}

    /** Refuses unknown fields, repeated names and wrong types with {@code invalid_argument}. */
    public static <T extends Message> T parse(byte[] utf8, T prototype) {
        return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), utf8), prototype);
    }

    @SuppressWarnings("unchecked") // A message's builder builds that message's class.
    public static <T extends Message> T parse(Supplier<JsonParser> tokens, T prototype) {
        try (JsonParser json = tokens.get()) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.invalid("expected a JSON object");
            }
            Message message = JsonReader.readObject(json, prototype.newBuilderForType(), new ItemCount());
            if (json.nextToken() != null) {
                throw Refusal.invalid("there is more after the JSON object");
            }
            return (T) message;
        } catch (JacksonException e) {
            throw Refusal.invalid("malformed JSON: " + JsonDocuments.describe(e));
        }
    }

    public static byte[] print(Message message) {
        return print(message.getDescriptorForType(), message.toByteArray());
    }

    public static byte[] print(Descriptor type, byte[] wire) {
        JsonBytes out = new JsonBytes(2 * wire.length + 64);
        print(type, wire, 0, wire.length, out);
        return out.toArray();
    }

    public static void print(Descriptor type, byte[] wire, int offset, int length, JsonBytes out) {
        JsonPrinter.of(type).print(new WireReader(wire, offset, length), out);
    }
}
