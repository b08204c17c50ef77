package dev.tideline.transport.json;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.tideline.domain.wire.WireReader;
import java.util.Arrays;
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
        final boolean map;
        final byte[] closing;
        final byte[] opening;
        final @Nullable JsonPrinter nested;

        Field(FieldDescriptor descriptor) {
            this.descriptor = descriptor;
            type = descriptor.getType();
            map = descriptor.isMapField();
            String brackets = !descriptor.isRepeated() ? "" : map ? "{}" : "[]";
            opening = JsonBytes.literal(
                    ",\"" + descriptor.getJsonName() + "\":" + brackets.substring(0, brackets.length() / 2));
            closing = JsonBytes.literal(brackets.substring(brackets.length() / 2));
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

    void print(WireReader in, JsonBytes out) {
        out.raw('{');
        Field open = null;
        for (int number = in.next(); number != 0; number = in.next()) {
            Field field = number < byNumber.length ? byNumber[number] : null;
            if (field == null) {
                continue;
            }
            if (field == open) {
                out.raw(',');
            } else {
                close(open, out);
                int comma = open == null ? 1 : 0;
                out.raw(field.opening, comma, field.opening.length - comma);
                open = field;
            }
            if (field.type == FieldDescriptor.Type.STRING) {
                out.string(in.bytes(), in.offset(), in.length());
            } else if (field.map) {
                printEntry(in.nested(), out);
            } else {
                printNonString(field, in, out);
            }
        }
        close(open, out);
        out.raw('}');
    }

    private static void close(@Nullable Field field, JsonBytes out) {
        if (field != null && field.closing.length > 0) {
            out.raw(field.closing);
        }
    }

    /** Of a map of strings. Both halves are written even when they are empty. */
    private static void printEntry(WireReader entry, JsonBytes out) {
        entry.next();
        out.string(entry.bytes(), entry.offset(), entry.length()).raw(':');
        entry.next();
        out.string(entry.bytes(), entry.offset(), entry.length());
    }

    private static void printNonString(Field field, WireReader in, JsonBytes out) {
        switch (field.type) {
            case MESSAGE -> requireNonNull(field.nested).print(in.nested(), out);
            case INT64 -> out.raw('"').number(in.varint()).raw('"');
            case INT32 -> out.number(in.varint());
            case BOOL -> out.raw(Boolean.toString(in.varint() != 0));
            case BYTES ->
                out.string(Base64.getEncoder()
                        .encodeToString(Arrays.copyOfRange(in.bytes(), in.offset(), in.offset() + in.length())));
            case ENUM -> {
                int number = (int) in.varint();
                EnumValueDescriptor value = field.descriptor.getEnumType().findValueByNumber(number);
                out.raw(value == null ? Integer.toString(number) : '"' + value.getName() + '"');
            }
            default -> throw new IllegalStateException("No call uses the type of " + field.descriptor.getFullName());
        }
    }
}
