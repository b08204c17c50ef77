package dev.tideline.runtime.json;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns one type's protobuf bytes straight into JSON, building no message and no string on the way. It relies on what
 * protobuf-java writes: defaults are left out, and a repeated field's values are adjacent.
 */
final class JsonPrinter {
    private static final Map<Descriptor, JsonPrinter> PRINTERS = new ConcurrentHashMap<>();

    private final @Nullable Field[] byNumber;

    private static final class Field {
        final FieldDescriptor descriptor;
        final FieldDescriptor.Type type;
        final boolean repeated;
        final byte[] opening;
        final @Nullable JsonPrinter nested;

        Field(FieldDescriptor descriptor) {
            this.descriptor = descriptor;
            type = descriptor.getType();
            repeated = descriptor.isRepeated();
            opening = JsonBytes.literal('"' + descriptor.getJsonName() + (repeated ? "\":[" : "\":"));
            nested = type == FieldDescriptor.Type.MESSAGE ? new JsonPrinter(descriptor.getMessageType()) : null;
        }
    }

    private JsonPrinter(Descriptor type) {
        int highest = type.getFields().stream()
                .mapToInt(FieldDescriptor::getNumber)
                .max()
                .orElse(0);
        byNumber = new Field[highest + 1];
        type.getFields().forEach(field -> byNumber[field.getNumber()] = new Field(field));
    }

    static JsonPrinter of(Descriptor type) {
        return PRINTERS.computeIfAbsent(type, JsonPrinter::new);
    }

    void print(byte[] wire, int offset, int length, JsonBytes out) {
        try {
            print(CodedInputStream.newInstance(wire, offset, length), wire, offset, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void print(CodedInputStream in, byte[] wire, int origin, JsonBytes out) throws IOException {
        out.raw('{');
        Field open = null;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            int number = WireFormat.getTagFieldNumber(tag);
            Field field = number < byNumber.length ? byNumber[number] : null;
            if (field == null) {
                in.skipField(tag);
                continue;
            }
            if (open != null) {
                (field != open && open.repeated ? out.raw(']') : out).raw(',');
            }
            if (field != open) {
                out.raw(field.opening);
                open = field;
            }
            printValue(field, in, wire, origin, out);
        }
        (open != null && open.repeated ? out.raw(']') : out).raw('}');
    }

    private static void printValue(Field field, CodedInputStream in, byte[] wire, int origin, JsonBytes out)
            throws IOException {
        switch (field.type) {
            case STRING -> {
                int length = in.readRawVarint32();
                out.string(wire, origin + in.getTotalBytesRead(), length);
                in.skipRawBytes(length);
            }
            case MESSAGE -> {
                int outerLimit = in.pushLimit(in.readRawVarint32());
                requireNonNull(field.nested).print(in, wire, origin, out);
                in.popLimit(outerLimit);
            }
            case INT64 -> out.raw('"').number(in.readInt64()).raw('"');
            case INT32 -> out.number(in.readInt32());
            case BOOL -> out.raw(Boolean.toString(in.readBool()));
            case BYTES -> out.string(Base64.getEncoder().encodeToString(in.readByteArray()));
            case ENUM -> {
                int number = in.readEnum();
                EnumValueDescriptor value = field.descriptor.getEnumType().findValueByNumber(number);
                out.raw(value == null ? Integer.toString(number) : '"' + value.getName() + '"');
            }
            default -> throw new IllegalStateException("No call uses the type of " + field.descriptor.getFullName());
        }
    }
}
