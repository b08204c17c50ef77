package dev.tideline.domain.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.failure.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** The JSON objects that callers pass as strings: payloads and records' fields. */
public final class JsonDocuments {
    public static final int MAX_BYTES = 256 * 1024;
    public static final int MAX_DEPTH = 64;

    // Names are not pooled, so that no caller's key outlives its erasure.
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNumberLength(MAX_BYTES)
                    .maxNameLength(MAX_BYTES)
                    .build())
            .build();

    private JsonDocuments() {}

    public static JsonParser open(String json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json);
    }

    /** Refuses anything but one JSON object within the limits. */
    public static void check(String field, String document) {
        checkSize(field, document);
        try (JsonParser json = open(document)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.invalid(field + " must hold a JSON object");
            }
            json.skipChildren();
            if (json.nextToken() != null) {
                throw Refusal.invalid(field + " has more after its JSON object");
            }
        } catch (StreamConstraintsException e) {
            throw Refusal.invalid(field + " is nested deeper than the limit of " + MAX_DEPTH + " levels");
        } catch (JacksonException e) {
            throw Refusal.invalid(field + " is not valid JSON: " + describe(e));
        }
    }

    public static void checkSize(String field, String document) {
        if (document.length() > MAX_BYTES / 3 && document.getBytes(UTF_8).length > MAX_BYTES) {
            throw Refusal.invalid(field + " is larger than the limit of 256 KiB");
        }
    }

    /** Jackson's reason, without its advice about Jackson's own settings. */
    public static String describe(JacksonException e) {
        String reason =
                String.valueOf(e.getOriginalMessage()).replaceFirst("(?s)( \\(start marker|, from `|: enable `).*", "");
        TokenStreamLocation where = e.getLocation();
        return where == null || where.getColumnNr() < 1 ? reason : reason + " at column " + where.getColumnNr();
    }
}
