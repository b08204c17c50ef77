package dev.tideline.cli.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.client.EventBatch;
import dev.tideline.ingest.shape.EventShape;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.json.ProtoJson;
import dev.tideline.v1.NewEvent;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** One line's event: proto3 JSON, except that {@code payload} may be an object as well as a string. */
final class EventJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private EventJson() {}

    static NewEvent parse(String line) {
        NewEvent event = EventShape.canonical(read(line));
        if (!EventBatch.fitsAlone(event)) {
            throw Refusal.invalid("the event is larger than the limit of 4 MiB a request");
        }
        return event;
    }

    /** A payload object is cut out as text, so that no number is ever converted. */
    private static NewEvent read(String line) {
        int start = 0;
        int end = 0;
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), line)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.invalid("expected one JSON object on each line");
            }
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                JsonToken value = json.nextToken();
                if (name.equals("payload") && value == JsonToken.START_OBJECT && end == 0) {
                    start = (int) json.currentTokenLocation().getCharOffset();
                    end = (int) json.skipChildren().currentLocation().getCharOffset();
                } else if (name.equals("payload") && (value == JsonToken.START_ARRAY || value.isNumeric())) {
                    throw Refusal.invalid("payload must be a JSON object");
                } else {
                    json.skipChildren();
                }
            }
        } catch (JacksonException e) {
            throw Refusal.invalid("malformed JSON: " + ProtoJson.describe(e));
        }
        if (end == 0) {
            return strictly(line);
        }
        return strictly(line.substring(0, start) + "null" + line.substring(end)).toBuilder()
                .setPayload(line.substring(start, end))
                .build();
    }

    private static NewEvent strictly(String json) {
        return ProtoJson.parse(json.getBytes(UTF_8), NewEvent.getDefaultInstance());
    }
}
