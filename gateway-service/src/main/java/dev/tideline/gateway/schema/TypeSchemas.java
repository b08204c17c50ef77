package dev.tideline.gateway.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.tideline.domain.event.Names;
import dev.tideline.v1.Change;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns protobuf types into JSON Schemas, and adds each to a document's table of types once. */
final class TypeSchemas {
    static final String REF_PREFIX = "#/components/schemas/";

    private static final Set<String> NULLABLE_IN_FEED =
            Set.of("Actor.id", "Actor.client", "Change.brand_id", "Change.workspace_id", "Change.request_id");
    private static final Map<String, List<String>> WORDS_IN_FEED = Map.of(
            "Actor.kind", Names.ACTOR_KINDS,
            "Change.object", List.of("event"),
            "Change.plane", Names.PLANES,
            "Change.door", Names.DOORS,
            "Change.scope", List.of("platform", "brand", "workspace", "self"));
    private static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

    private final ObjectNode types;
    private final Comments comments;

    TypeSchemas(ObjectNode types, Comments comments) {
        this.types = types;
        this.comments = comments;
        types.set("FeedItem", described(inFeedForm(Change.getDescriptor()), comments.on(Change.getDescriptor())));
    }

    /** A reference to the type's proto3 JSON form. */
    ObjectNode of(Descriptor type) {
        if (!types.has(type.getName())) {
            ObjectNode schema = types.putObject(type.getName()).put("type", "object");
            String choices = type.getRealOneofs().stream()
                    .map(oneof -> oneof.getFields().stream()
                            .map(FieldDescriptor::getJsonName)
                            .collect(Collectors.joining("`, `", " It has one of `", "`.")))
                    .collect(Collectors.joining());
            described(schema, (comments.on(type) + choices).strip());
            ObjectNode properties = schema.putObject("properties");
            type.getFields().forEach(field -> properties.set(field.getJsonName(), of(field)));
        }
        return reference(type.getName());
    }

    ObjectNode of(FieldDescriptor field) {
        if (field.isMapField()) {
            return described(typed("object").set("additionalProperties", typed("string")), comments.on(field));
        }
        ObjectNode value = switch (field.getType()) {
            case STRING -> typed("string");
            case BOOL -> typed("boolean");
            case INT32 -> typed("integer").put("format", "int32");
            case INT64 -> typed("string").put("format", "int64").put("pattern", "^-?[0-9]+$");
            case BYTES -> typed("string").put("contentEncoding", "base64");
            case ENUM -> of(field.getEnumType());
            case MESSAGE -> of(field.getMessageType());
            default -> throw new IllegalStateException(field.getFullName() + " has a type with no JSON form here");
        };
        return described(field.isRepeated() ? typed("array").set("items", value) : value, comments.on(field));
    }

    private ObjectNode of(EnumDescriptor type) {
        ObjectNode schema = types.putObject(type.getName()).put("type", "string");
        ArrayNode names = schema.putArray("enum");
        StringBuilder description = new StringBuilder(comments.on(type));
        type.getValues().forEach(value -> {
            names.add(value.getName());
            if (!comments.on(value).isEmpty()) {
                description.append(" `").append(value.getName()).append("`: ").append(comments.on(value));
            }
        });
        described(schema, description.toString());
        return reference(type.getName());
    }

    /** The feed's own form: snake_case, every key present, nulls written, and numbers as numbers. */
    private ObjectNode inFeedForm(Descriptor type) {
        ObjectNode schema = typed("object");
        ArrayNode required = schema.putArray("required");
        ObjectNode properties = schema.putObject("properties");
        for (FieldDescriptor field : type.getFields()) {
            ObjectNode value = switch (field.getType()) {
                case MESSAGE -> inFeedForm(field.getMessageType());
                case INT64 -> typed("integer").put("minimum", 1).put("maximum", MAX_SAFE_INTEGER);
                default -> of(field);
            };
            String name = type.getName() + "." + field.getName();
            if (NULLABLE_IN_FEED.contains(name)) {
                value.putArray("type").add("string").add("null");
            }
            WORDS_IN_FEED
                    .getOrDefault(name, List.of())
                    .forEach(word -> value.withArrayProperty("enum").add(word));
            required.add(field.getName());
            properties.set(field.getName(), value);
        }
        return schema;
    }

    private ObjectNode typed(String type) {
        return types.objectNode().put("type", type);
    }

    private ObjectNode reference(String name) {
        return types.objectNode().put("$ref", REF_PREFIX + name);
    }

    private static ObjectNode described(ObjectNode schema, String description) {
        return description.isEmpty() ? schema : schema.put("description", description);
    }
}
