package dev.tideline.ingest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.shape.RequestShape;
import dev.tideline.domain.wire.Digests;
import dev.tideline.domain.wire.Wire;
import dev.tideline.ingest.append.OperationLog;
import dev.tideline.internal.Operation;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.rpc.Procedures;
import dev.tideline.v1.PublishRequest;
import java.security.SecureRandom;
import java.util.List;

/** An endpoint for each method of OperationService, found from its descriptor. */
record OperationRoutes(Procedures procedures, OperationLog log, List<WriteGuard> guards) implements Routes {
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom SECRETS = new SecureRandom();

    @Override
    public List<Endpoint> endpoints() {
        return PublishRequest.getDescriptor().getFile().findServiceByName("OperationService").getMethods().stream()
                .map(this::endpoint)
                .toList();
    }

    private Endpoint endpoint(MethodDescriptor method) {
        FieldDescriptor field = Procedures.fieldFor(method, Operation.getDescriptor());
        return procedures.unary(method, (Message) Operation.getDefaultInstance().getField(field), (call, request) -> {
            Operation.Builder operation = Operation.newBuilder()
                    .setCaller(call.caller())
                    .setRequestId(call.requestId())
                    .setField(field, request);
            if (!call.idempotencyKey().isEmpty()) {
                operation.setIdempotencyKey(call.idempotencyKey()).setFingerprint(fingerprint(method, request));
            }
            if (operation.hasCreateWebhook() || operation.hasRotateWebhookSecret()) {
                operation.setSecret(newSecret());
            }
            Operation checked = RequestShape.canonical(operation);
            guards.forEach(guard -> guard.check(checked));
            return log.append(checked).map(Message::toByteArray);
        });
    }

    private static ByteString newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        SECRETS.nextBytes(secret);
        return ByteString.copyFrom(secret);
    }

    /** Of the decoded fields, so that JSON and binary spellings of one request agree. */
    private static ByteString fingerprint(MethodDescriptor method, Message request) {
        return Digests.sha256((method.getName() + "/").getBytes(US_ASCII), Wire.encodeInOrder(request));
    }
}
