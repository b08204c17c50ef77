package dev.tideline.cli.upload;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.tideline.client.EventBatch;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.shape.EventShape;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.Actor;
import dev.tideline.v1.NewEvent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One event as people write it: proto3 JSON, but for the case of names, the form of times, numbers as ids, and an object as the payload. */
final class EventJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final String OCCURRED_AT = "occurred_at";

    /** As a table writes an id in a column that has gaps. A longer one may have lost digits. */
    private static final Pattern WHOLE_FLOAT = Pattern.compile("(-?[0-9]{1,15})\\.0+");

    private static final Map<String, String> FIELDS = Stream.of(NewEvent.getDescriptor(), Actor.getDescriptor())
            .flatMap(type -> type.getFields().stream())
            .map(FieldDescriptor::getName)
            .collect(Collectors.toMap(EventJson::folded, name -> name));

    private EventJson() {}

    /** Reads the object whose start is the current token. Null for the feed item of one of Tideline's own events. */
    static @Nullable NewEvent read(JsonParser json, InputText text) {
        long start = json.currentTokenLocation().getCharOffset();
        text.forgetBefore(start);
        ObjectNode fields = readObject(json, text, FIELDS);
        var unused = text.between(start, json.currentLocation().getCharOffset());
        if (fields.has("scope") && fields.path("object").asString("").equals("event")) {
            if (OwnType.of(fields.path("type").asString("")) != null) {
                return null;
            }
            unwrapFeedItem(fields);
        } else if (fields.has("seq") && fields.has("atMs")) {
            unwrapStoredEvent(fields);
        }
        if (fields.hasNonNull(OCCURRED_AT) && fields.get(OCCURRED_AT).isValueNode()) {
            fields.put(
                    OCCURRED_AT, TimeSpellings.asRfc3339(fields.get(OCCURRED_AT).asString()));
        }
        NewEvent event = EventShape.canonical(
                ProtoJson.parse(() -> fields.traverse(ObjectReadContext.empty()), NewEvent.getDefaultInstance()));
        if (!EventBatch.fitsAlone(event)) {
            throw Refusal.invalid("the event is larger than the limit of 4 MiB a request");
        }
        return event;
    }

    private static ObjectNode readObject(JsonParser json, InputText text, Map<String, String> spellings) {
        boolean outermost = json.streamReadContext().getNestingDepth() <= 2 && !spellings.isEmpty();
        ObjectNode fields = NODES.objectNode();
        for (String given = json.nextName(); given != null; given = json.nextName()) {
            String name = spellings.getOrDefault(folded(given), given);
            json.nextToken();
            JsonNode value;
            if (outermost && name.equals("payload")) {
                value = readPayload(json, text);
            } else if (name.equals("metadata") && json.isExpectedStartObjectToken()) {
                // Its names are the writer's own.
                value = readObject(json, text, Map.of());
            } else {
                value = readValue(json, text);
            }
            if (fields.replace(name, value) != null) {
                throw Refusal.invalid(Refusal.quote(given) + " is given twice");
            }
        }
        return fields;
    }

    private static JsonNode readValue(JsonParser json, InputText text) {
        return switch (json.currentToken()) {
            case START_OBJECT -> readObject(json, text, FIELDS);
            case START_ARRAY -> {
                ArrayNode items = NODES.arrayNode();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readValue(json, text));
                }
                yield items;
            }
            case VALUE_NUMBER_FLOAT -> {
                Matcher whole = WHOLE_FLOAT.matcher(json.getString());
                yield whole.matches() ? NODES.stringNode(whole.group(1)) : NODES.numberNode(json.getDoubleValue());
            }
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(json.getBooleanValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> NODES.stringNode(json.getString());
        };
    }

    /** An object is cut out as text, so that no number is ever converted. */
    private static JsonNode readPayload(JsonParser json, InputText text) {
        if (json.currentToken() == JsonToken.START_ARRAY || json.currentToken().isNumeric()) {
            throw Refusal.invalid("payload must be a JSON object");
        }
        if (json.currentToken() != JsonToken.START_OBJECT) {
            return readValue(json, text);
        }
        long start = json.currentTokenLocation().getCharOffset();
        String written =
                text.between(start, json.skipChildren().currentLocation().getCharOffset());
        return NODES.stringNode(written.indexOf('\n') < 0 ? written : withoutLayout(written));
    }

    /** The indents and line ends of a pretty-printed payload are the file's, not the event's. */
    private static String withoutLayout(String json) {
        StringBuilder compact = new StringBuilder();
        boolean inString = false;
        boolean escaped = false;
        for (int at = 0; at < json.length(); at++) {
            char next = json.charAt(at);
            if (inString || next > ' ') {
                compact.append(next);
            }
            inString ^= next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
        }
        return compact.toString();
    }

    /** What {@code tail} prints. */
    private static void unwrapFeedItem(ObjectNode item) {
        if (item.path("scope").asString("").equals("self") && !item.hasNonNull("member_id")) {
            throw Refusal.invalid("a feed item in the scope self does not say whose it is: add member_id");
        }
        keepNarrowestScope(item);
        if (item.remove("data") instanceof ObjectNode data) {
            item.setAll(data);
        }
        item.remove(List.of("id", "object", "scope", "request_id"));
    }

    /** What {@code history} prints. */
    private static void unwrapStoredEvent(ObjectNode event) {
        keepNarrowestScope(event);
        event.remove(List.of("seq", "id", "atMs", "requestId", "erased"));
    }

    private static String folded(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** What is read names a brand's workspace too, and what is written names one scope. */
    private static void keepNarrowestScope(ObjectNode event) {
        if (event.hasNonNull("brand_id")) {
            event.remove("workspace_id");
        }
    }
}
