package dev.tideline.transport.json;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.failure.Refusal;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Fills a builder from a stream of JSON tokens. Each refusal starts with the path of the field at fault. */
final class JsonReader {
    private static final Map<Descriptor, Map<String, FieldDescriptor>> FIELDS = new ConcurrentHashMap<>();
    private static final int LONGEST_INTEGER = 40;
    /** BigDecimal would also take a plus sign, and the digits of any script. */
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?([eE][+-]?[0-9]+)?");

    private JsonReader() {}

    /** Reads the members of the object whose start is the current token. */
    static Message readObject(JsonParser json, Message.Builder builder, ItemCount count) {
        Map<String, FieldDescriptor> fields =
                FIELDS.computeIfAbsent(builder.getDescriptorForType(), JsonReader::byEitherName);
        long seen = 0;
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            FieldDescriptor field = fields.get(name);
            if (field == null) {
                throw Refusal.invalid(Refusal.quote(name) + " is not a field of "
                        + builder.getDescriptorForType().getName() + namesOf(builder.getDescriptorForType()));
            }
            long bit = 1L << field.getIndex();
            if ((seen & bit) != 0) {
                throw Refusal.invalid(name + " is given twice");
            }
            seen |= bit;
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            if (field.isMapField()) {
                readMap(json, builder, field, count);
            } else if (!field.isRepeated()) {
                builder.setField(field, readValue(json, builder, field, -1, count));
            } else if (json.currentToken() == JsonToken.START_ARRAY) {
                for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
                    count.add(field, index + 1);
                    builder.addRepeatedField(field, readValue(json, builder, field, index, count));
                }
            } else {
                throw Refusal.invalid(field.getName() + " must be an array");
            }
        }
        return builder.build();
    }

    /** Every map here is of strings. */
    private static void readMap(JsonParser json, Message.Builder builder, FieldDescriptor field, ItemCount count) {
        if (!json.isExpectedStartObjectToken()) {
            throw Refusal.invalid(field.getName() + " must be an object of strings");
        }
        List<FieldDescriptor> keyAndValue = field.getMessageType().getFields();
        Set<String> names = new HashSet<>();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            count.add(field, names.size() + 1);
            try {
                if (!names.add(checkedText(name))) {
                    throw Refusal.invalid("is given twice");
                }
                json.nextToken();
                builder.addRepeatedField(
                        field,
                        builder.newBuilderForField(field)
                                .setField(keyAndValue.get(0), name)
                                .setField(keyAndValue.get(1), readString(json))
                                .build());
            } catch (Refusal refusal) {
                throw refusal.within(field.getName() + "[" + Refusal.quote(name) + "] ");
            }
        }
    }

    private static Object readValue(
            JsonParser json, Message.Builder parent, FieldDescriptor field, int index, ItemCount count) {
        boolean nested = field.getType() == FieldDescriptor.Type.MESSAGE && json.isExpectedStartObjectToken();
        try {
            return nested ? readObject(json, parent.newBuilderForField(field), count) : readScalar(json, field);
        } catch (Refusal refusal) {
            throw refusal.within(field.getName() + (index < 0 ? "" : "[" + index + "]") + (nested ? "." : " "));
        }
    }

    private static Object readScalar(JsonParser json, FieldDescriptor field) {
        try {
            return switch (field.getType()) {
                case STRING -> readString(json);
                case INT64 -> readInteger(json).longValueExact();
                case INT32 -> readInteger(json).intValueExact();
                case BOOL -> readBoolean(json);
                case BYTES -> readBytes(json);
                case ENUM -> readEnum(json, field);
                default -> throw Refusal.invalid("must be an object");
            };
        } catch (ArithmeticException | NumberFormatException e) {
            throw Refusal.invalid("must be a whole number within its range");
        }
    }

    private static String readString(JsonParser json) {
        if (json.currentToken() != JsonToken.VALUE_STRING) {
            throw Refusal.invalid("must be a string");
        }
        return checkedText(json.getString());
    }

    private static String checkedText(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                throw Refusal.invalid("holds half of a surrogate pair, which is not text");
            }
        }
        return text;
    }

    private static BigDecimal readInteger(JsonParser json) {
        String digits = json.getString();
        if (digits.length() > LONGEST_INTEGER
                || !(json.currentToken().isNumeric() || NUMBER.matcher(digits).matches())) {
            throw new NumberFormatException();
        }
        return new BigDecimal(digits);
    }

    private static boolean readBoolean(JsonParser json) {
        if (!json.currentToken().isBoolean()) {
            throw Refusal.invalid("must be true or false");
        }
        return json.getBooleanValue();
    }

    private static ByteString readBytes(JsonParser json) {
        try {
            return ByteString.copyFrom(Base64.getDecoder()
                    .decode(readString(json).replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("must be base64");
        }
    }

    private static EnumValueDescriptor readEnum(JsonParser json, FieldDescriptor field) {
        EnumValueDescriptor value = json.currentToken().isNumeric()
                ? field.getEnumType().findValueByNumber(readInteger(json).intValueExact())
                : field.getEnumType().findValueByName(readString(json));
        if (value == null) {
            throw Refusal.invalid("must be one of " + field.getEnumType().getValues());
        }
        return value;
    }

    private static Map<String, FieldDescriptor> byEitherName(Descriptor type) {
        Map<String, FieldDescriptor> fields = new HashMap<>();
        for (FieldDescriptor field : type.getFields()) {
            fields.put(field.getName(), field);
            fields.put(field.getJsonName(), field);
        }
        return fields;
    }

    private static String namesOf(Descriptor type) {
        return type.getFields().isEmpty()
                ? ", which has none"
                : type.getFields().stream()
                        .map(FieldDescriptor::getName)
                        .collect(Collectors.joining(", ", "; they are ", ""));
    }
}
