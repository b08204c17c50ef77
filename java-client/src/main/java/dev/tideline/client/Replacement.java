package dev.tideline.client;

import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The merge patch that turns one JSON object into another. Values are copied as text, so that no number changes. */
final class Replacement {
    private static final JsonFactory JSON = new JsonFactory();

    private Replacement() {}

    static String of(String before, String after) {
        Map<String, String> old = members(before);
        Map<String, String> patch = members(after);
        old.forEach((name, value) -> patch.merge(
                name, "null", (wanted, absent) -> isObject(value) && isObject(wanted) ? of(value, wanted) : wanted));
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            out.writeStartObject();
            patch.forEach((name, value) -> out.writeName(name).writeRawValue(value));
            out.writeEndObject();
        }
        return text.toString();
    }

    private static boolean isObject(String value) {
        return value.startsWith("{");
    }

    private static Map<String, String> members(String object) {
        Map<String, String> members = new LinkedHashMap<>();
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), object.toCharArray())) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("A record's fields must be a JSON object");
            }
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                json.nextToken();
                int start = (int) json.currentTokenLocation().getCharOffset();
                json.skipChildren().finishToken();
                members.put(name, object.substring(start, (int)
                        json.currentLocation().getCharOffset()));
            }
        }
        return members;
    }
}
