package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.tideline.v1.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;

/** Reads what has no binary form: errors, feed pages and a token's claims. Unknown keys are skipped. */
final class JsonAnswers {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonAnswers() {}

    static Optional<TidelineException> error(byte[] json, @Nullable Duration retryAfter) {
        return errorAt(json, "", retryAfter);
    }

    static Optional<TidelineException> endOfStreamError(byte[] json) {
        return errorAt(json, "/error", null);
    }

    /** Unverified, so it must decide nothing about access. Empty if the token has no such claim. */
    static String claim(String jwt, String name) {
        String[] parts = jwt.split("\\.", -1);
        return parts.length == 3
                ? stringAt(Base64.getUrlDecoder().decode(parts[1]), "/" + name).orElse("")
                : "";
    }

    static FeedPage feedPage(byte[] json) {
        List<FeedItem> items = new ArrayList<>();
        String nextCursor = null;
        boolean hasMore = false;
        boolean cursorExpired = false;
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            require(parser, JsonToken.START_OBJECT);
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                parser.nextToken();
                switch (key) {
                    case "items" -> readItems(parser, json, items);
                    case "next_cursor" -> nextCursor = parser.getValueAsString();
                    case "has_more" -> hasMore = parser.getBooleanValue();
                    case "cursor_expired" -> cursorExpired = parser.getBooleanValue();
                    default -> parser.skipChildren();
                }
            }
        } catch (JacksonException e) {
            throw new TidelineException(ErrorCode.INTERNAL, "the answer is not a feed page", null, e);
        }
        return new FeedPage(List.copyOf(items), Optional.ofNullable(nextCursor), hasMore, cursorExpired);
    }

    private static void readItems(JsonParser parser, byte[] json, List<FeedItem> items) {
        require(parser, JsonToken.START_ARRAY);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            int start = (int) parser.currentTokenLocation().getByteOffset();
            Change change = readFields(parser, Change.newBuilder()).build();
            int end = (int) parser.currentLocation().getByteOffset();
            items.add(new FeedItem(change, new String(json, start, end - start, UTF_8)));
        }
    }

    private static <B extends Message.Builder> B readFields(JsonParser parser, B builder) {
        require(parser, JsonToken.START_OBJECT);
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            FieldDescriptor field = builder.getDescriptorForType().findFieldByName(key);
            if (parser.nextToken() == JsonToken.VALUE_NULL || field == null) {
                parser.skipChildren();
            } else if (field.isRepeated()) {
                require(parser, JsonToken.START_ARRAY);
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    builder.addRepeatedField(field, readValue(parser, builder, field));
                }
            } else {
                builder.setField(field, readValue(parser, builder, field));
            }
        }
        return builder;
    }

    private static Object readValue(JsonParser parser, Message.Builder parent, FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case MESSAGE -> readFields(parser, parent.newBuilderForField(field)).build();
            case LONG -> parser.getLongValue();
            default -> {
                require(parser, JsonToken.VALUE_STRING);
                yield parser.getString();
            }
        };
    }

    private static void require(JsonParser parser, JsonToken token) {
        if (!parser.hasToken(token)) {
            throw new StreamReadException(parser, "expected " + token);
        }
    }

    private static Optional<TidelineException> errorAt(byte[] json, String pointer, @Nullable Duration retryAfter) {
        return stringAt(json, pointer + "/code")
                .map(code -> new TidelineException(
                        ErrorCode.ofWireName(code),
                        stringAt(json, pointer + "/message").orElse(""),
                        retryAfter,
                        null));
    }

    static Optional<String> stringAt(byte[] json, String pointer) {
        JsonPointer wanted = JsonPointer.compile(pointer);
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING
                        && parser.streamReadContext().pathAsPointer().equals(wanted)) {
                    return Optional.of(parser.getString());
                }
            }
            return Optional.empty();
        } catch (JacksonException notJson) {
            return Optional.empty();
        }
    }
}
