package dev.tideline.model;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.tideline.ingest.shape.RequestShape;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Query;
import dev.tideline.internal.Reply;
import dev.tideline.v1.Actor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/** Callers, operations and queries, with each request written in protobuf's text format. */
final class Calls {
    static final String TENANT = "acme";
    static final Caller STAFF = staff("backend");

    private Calls() {}

    /** Its token is newer than any revocation. */
    static Caller client(String subject) {
        return Caller.newBuilder()
                .setTenant(TENANT)
                .setSubject(subject)
                .setActor(Actor.newBuilder().setKind("person").setId(subject))
                .setDoor("api")
                .setIssuedAtEpochSecond(Long.MAX_VALUE)
                .setExpiresAtMs(Long.MAX_VALUE)
                .build();
    }

    static Caller staff(String subject) {
        return client(subject).toBuilder().setStaff(true).build();
    }

    static String uuid(int number) {
        return new UUID(0, number).toString();
    }

    /** An operation that has passed ingest's checks. Each {@code %s} takes one value or a list, quoted as it must be. */
    static Operation operation(Caller caller, String method, String fields, Object... values) {
        return RequestShape.canonical(fill(Operation.newBuilder().setCaller(caller), method, fields, values));
    }

    static Operation operation(Caller caller, Message request) {
        return RequestShape.canonical(carrying(Operation.newBuilder().setCaller(caller), request));
    }

    static Query query(Caller caller, Message request) {
        return carrying(Query.newBuilder().setCaller(caller), request).build();
    }

    static Query query(Caller caller, String method, String fields, Object... values) {
        return fill(Query.newBuilder().setCaller(caller), method, fields, values)
                .build();
    }

    /** What ingest sends after a reply; null if that was the last. */
    static Operation followUp(Operation sent, Reply reply) {
        if (reply.hasRunningJob()) {
            return Operation.newBuilder()
                    .setCaller(Caller.newBuilder().setTenant(sent.getCaller().getTenant()))
                    .setAwaitedJob(reply.getRunningJob())
                    .build();
        }
        return reply.getDeferred() ? sent : null;
    }

    static Operation keyed(String key, Operation operation) {
        Operation request = operation.toBuilder().clearCaller().clearRequestId().build();
        return operation.toBuilder()
                .setIdempotencyKey(key)
                .setFingerprint(ByteString.copyFromUtf8(
                        UUID.nameUUIDFromBytes(request.toByteArray()).toString()))
                .build();
    }

    private static <B extends Message.Builder> B fill(B carrier, String method, String fields, Object[] values) {
        FieldDescriptor field = carrier.getDescriptorForType()
                .findFieldByName(method.replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT));
        String text = fields.formatted(Arrays.stream(values).map(Calls::literal).toArray());
        try {
            TextFormat.merge(
                    field.getName() + (field.getType() == FieldDescriptor.Type.MESSAGE ? "{" + text + "}" : ":" + text),
                    carrier);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(method + " " + text, e);
        }
        return carrier;
    }

    private static <B extends Message.Builder> B carrying(B carrier, Message request) {
        carrier.getDescriptorForType().getFields().stream()
                .filter(field -> field.getType() == FieldDescriptor.Type.MESSAGE
                        && field.getMessageType().equals(request.getDescriptorForType()))
                .forEach(field -> carrier.setField(field, request));
        return carrier;
    }

    private static String literal(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Calls::literal).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof String text
                ? '"' + TextFormat.escapeBytes(ByteString.copyFromUtf8(text)) + '"'
                : value.toString();
    }
}
