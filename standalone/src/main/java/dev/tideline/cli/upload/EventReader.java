package dev.tideline.cli.upload;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.shape.JsonDocuments;
import dev.tideline.v1.NewEvent;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** The events of an input, each checked as the server would check it: JSON objects, one after another or in arrays. */
final class EventReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final InputText text;
    private final JsonParser json;
    private final Runnable leftOut;
    private Position last = new Position(0, 0, false);

    /** {@code leftOut} is told of each of Tideline's own events in the output of {@code tail}. */
    EventReader(InputStream input, Runnable leftOut) throws IOException {
        this.leftOut = leftOut;
        try {
            text = new InputText(input);
        } catch (JacksonException e) {
            throw new BadLine(positionOn(1), "the input is not JSON text");
        }
        json = JSON.createParser(ObjectReadContext.empty(), text);
    }

    /** Null at the end. */
    @Nullable
    NumberedEvent next() throws IOException {
        Position position = null;
        try {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.END_ARRAY
                        || (token == JsonToken.START_ARRAY
                                && json.streamReadContext().getParent().inRoot())) {
                    continue;
                }
                position = positionOn(json.currentTokenLocation().getLineNr());
                if (token != JsonToken.START_OBJECT) {
                    throw Refusal.invalid("an event must be a JSON object");
                }
                NewEvent event = EventJson.read(json, text);
                if (event != null) {
                    last = position;
                    return new NumberedEvent(position, event);
                }
                leftOut.run();
                position = null;
            }
            return null;
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            int line = json.currentLocation().getLineNr();
            Position start = Objects.requireNonNullElse(position, positionOn(line));
            throw new BadLine(
                    start,
                    "malformed JSON: " + JsonDocuments.describe(e) + (line == start.line() ? "" : " of line " + line));
        } catch (Refusal refusal) {
            throw new BadLine(
                    Objects.requireNonNullElse(
                            position, positionOn(json.currentLocation().getLineNr())),
                    refusal.getMessage());
        }
    }

    private Position positionOn(long line) {
        return new Position(line, last.event() + 1, line == last.line());
    }
}
