package dev.tideline.projector.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.shape.JsonDocuments;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON merge patch (RFC 7396) that copies numbers as text, so that none loses a digit or changes its spelling. */
final class MergePatch {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final Leaf NULL = new Leaf("null");

    private final Branch patch;

    private sealed interface Node {}

    private record Branch(Map<String, Node> members) implements Node {}

    /** A scalar or an array, which a patch can only replace, as compact JSON. */
    private record Leaf(String json) implements Node {}

    /** The document must be a valid JSON object. */
    MergePatch(String document) {
        patch = parse(document);
    }

    Set<String> names() {
        return patch.members().keySet();
    }

    /** Empty when the patch changes nothing. */
    Optional<String> applyTo(String document) {
        Branch before = parse(document);
        Node after = merge(before, patch);
        return after.equals(before) ? Optional.empty() : Optional.of(print(out -> write(after, out)));
    }

    private static Node merge(@Nullable Node target, Node patch) {
        if (!(patch instanceof Branch changes)) {
            return patch;
        }
        Map<String, Node> members = new LinkedHashMap<>(target instanceof Branch branch ? branch.members() : Map.of());
        changes.members().forEach((name, change) -> {
            if (change.equals(NULL)) {
                members.remove(name);
            } else {
                members.put(name, merge(members.get(name), change));
            }
        });
        return new Branch(members);
    }

    private static Branch parse(String document) {
        try (JsonParser json = JsonDocuments.open(document)) {
            json.nextToken();
            return readBranch(json);
        }
    }

    private static Branch readBranch(JsonParser json) {
        Map<String, Node> members = new LinkedHashMap<>();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            members.put(
                    name,
                    json.nextToken() == JsonToken.START_OBJECT
                            ? readBranch(json)
                            : new Leaf(print(out -> copy(json, out))));
        }
        return new Branch(members);
    }

    private static void copy(JsonParser json, JsonGenerator out) {
        for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
            if (token.isNumeric()) {
                out.writeNumber(json.getString());
            } else {
                out.copyCurrentEvent(json);
            }
            if (out.streamWriteContext().inRoot()) {
                return;
            }
        }
    }

    private static void write(Node node, JsonGenerator out) {
        if (node instanceof Branch branch) {
            out.writeStartObject();
            branch.members().forEach((name, member) -> write(member, out.writeName(name)));
            out.writeEndObject();
        } else {
            out.writeRawValue(((Leaf) node).json());
        }
    }

    private static String print(Consumer<JsonGenerator> writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            writer.accept(out);
        }
        return bytes.toString(UTF_8);
    }
}
