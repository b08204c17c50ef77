package dev.tideline.gateway.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Every call and type. The OpenAPI document is made first, and the other forms are read off it. */
public final class Api {
    private final FileDescriptorSet files;
    private final ObjectNode openApi;
    private final Map<String, Call> calls = new LinkedHashMap<>();

    /** {@code input} and {@code output} are JSON Schemas. For a stream, {@code output} is one of its events. */
    public record Call(
            String name,
            String description,
            String method,
            String path,
            String responseType,
            JsonNode input,
            JsonNode output) {}

    Api() throws IOException {
        try (InputStream descriptors = requireNonNull(Api.class.getResourceAsStream("api.binpb"));
                InputStream plainHttp = requireNonNull(Api.class.getResourceAsStream("plain-http.json"))) {
            files = FileDescriptorSet.parseFrom(descriptors);
            openApi = (ObjectNode) JsonMapper.shared().readTree(plainHttp);
        }
        OpenApi.complete(openApi, new Comments(files));
        openApi.required("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    Call call = callOf(method, path, operation);
                    calls.put(call.name(), call);
                }));
    }

    public Call call(String name) {
        return requireNonNull(calls.get(name), name);
    }

    /** A copy with each reference replaced by its type, for a reader that gets one schema alone. */
    public ObjectNode inlined(JsonNode schema) {
        ObjectNode copy = openApi.objectNode();
        if (schema.has("$ref")) {
            copy.setAll(inlined(resolved(schema)));
        }
        schema.forEachEntry((key, value) -> copy.set(key, value.isObject() ? inlined(value) : value));
        return copy.without("$ref");
    }

    FileDescriptorSet files() {
        return files;
    }

    String openApiJson() {
        return openApi.toPrettyString();
    }

    String schemaJson() {
        ObjectNode schema = openApi.objectNode()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Tideline")
                .set("description", openApi.requiredAt("/info/description"));
        schema.set("calls", JsonMapper.shared().valueToTree(calls.values()));
        schema.set("$defs", openApi.requiredAt("/components/schemas"));
        return schema.toPrettyString().replace(TypeSchemas.REF_PREFIX, "#/$defs/");
    }

    private Call callOf(String method, String path, JsonNode operation) {
        Map.Entry<String, JsonNode> response = operation
                .requiredAt("/responses/200/content")
                .properties()
                .iterator()
                .next();
        JsonNode body = response.getValue().required("schema");
        return new Call(
                operation.required("operationId").asString(),
                (operation.required("summary").asString() + " "
                                + operation.path("description").asString(""))
                        .strip(),
                method.toUpperCase(Locale.ROOT),
                path,
                response.getKey(),
                operation.has("requestBody")
                        ? operation.required("requestBody").findPath("schema")
                        : urlParameters(operation),
                body.has("contentSchema") ? body.required("contentSchema") : body);
    }

    private ObjectNode urlParameters(JsonNode operation) {
        ObjectNode input = openApi.objectNode().put("type", "object");
        ObjectNode properties = input.putObject("properties");
        operation
                .path("parameters")
                .valueStream()
                .map(this::resolved)
                .filter(parameter -> !parameter.required("in").asString().equals("header"))
                .forEach(parameter -> properties.set(
                        parameter.required("name").asString(),
                        inlined(parameter.required("schema")).set("description", parameter.required("description"))));
        return input;
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref")
                ? openApi.requiredAt(node.required("$ref").asString().substring(1))
                : node;
    }
}
