package dev.tideline.gateway.schema;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.reads.Reads;
import dev.tideline.transport.http.Exchange;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.SubscribeRequest;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Completes the OpenAPI document of the plain HTTP endpoints with every call and type of the protos. */
final class OpenApi {
    private static final ServiceDescriptor OPERATIONS =
            PublishRequest.getDescriptor().getFile().findServiceByName("OperationService");

    private final ObjectNode document;
    private final Comments comments;
    private final TypeSchemas types;

    private OpenApi(ObjectNode document, Comments comments) {
        this.document = document;
        this.comments = comments;
        types = new TypeSchemas(document.withObject("/components/schemas"), comments);
    }

    static void complete(ObjectNode document, Comments comments) {
        OpenApi api = new OpenApi(document, comments);
        List.of(OPERATIONS, Reads.service()).forEach(api::add);
        SubscribeRequest.getDescriptor().getFields().forEach(api::addSubscribeParameter);
        ArrayNode codes = document.withArray("/components/schemas/Error/properties/code/enum");
        Arrays.stream(Code.values()).map(Code::wireName).forEach(codes::add);
    }

    private void add(ServiceDescriptor service) {
        document.withArrayProperty("tags")
                .addObject()
                .put("name", service.getName())
                .put("description", comments.on(service));
        service.getMethods().forEach(this::add);
    }

    private void add(MethodDescriptor method) {
        ServiceDescriptor service = method.getService();
        ObjectNode call = document.withObjectProperty("paths")
                .putObject("/" + service.getFullName() + "/" + method.getName())
                .putObject("post")
                .put("operationId", method.getName())
                .put("summary", comments.on(method));
        call.putArray("tags").add(service.getName());
        if (service.equals(OPERATIONS)) {
            call.putArray("parameters").addObject().put("$ref", "#/components/parameters/Idempotency-Key");
        }
        String mediaType = method.isServerStreaming() ? "application/connect+json" : Exchange.JSON;
        call.putObject("requestBody")
                .put("required", true)
                .putObject("content")
                .putObject(mediaType)
                .set("schema", types.of(method.getInputType()));
        call.putObject("responses")
                .putObject("200")
                .put(
                        "description",
                        method.isServerStreaming() ? "Messages in Connect's envelopes, as the request is." : "Done.")
                .putObject("content")
                .putObject(mediaType)
                .set("schema", types.of(method.getOutputType()));
        call.withObject("/responses/default").put("$ref", "#/components/responses/Error");
    }

    private void addSubscribeParameter(FieldDescriptor field) {
        ObjectNode schema = types.of(field);
        schema.remove("description");
        document.withArray("/paths/~1v1~1subscribe/get/parameters")
                .addObject()
                .put("name", field.getName())
                .put("in", "query")
                .put("description", comments.on(field))
                .set("schema", schema);
    }
}
