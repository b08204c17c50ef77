package dev.tideline.transport.rpc;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.http.Admission;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.OpenResponse;
import dev.tideline.v1.OperationResponse;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Mono;

/** Makes the endpoint of a protobuf method, which speaks every protocol and encoding. */
public final class Procedures {
    private static final int MAX_KEY_LENGTH = 255;

    /** One this small is counted only once it is encoded. */
    private static final int SMALL_ANSWER_BYTES = 16 * 1024;

    private final Tokens tokens;

    public interface Unary {
        /** The encoded response. */
        Mono<byte[]> call(Call call, Message request);
    }

    public interface Streaming {
        /** Checks the request, and returns what will write to the response once its headers are sent. */
        Mono<Consumer<OpenResponse>> open(Call call, Message request, Encoding encoding);
    }

    private interface Body {
        Mono<Void> serve(Exchange exchange, ContentType type, Call call, Message request);
    }

    public Procedures(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The field of a wrapping message that holds the method's request. */
    public static FieldDescriptor fieldFor(MethodDescriptor method, Descriptor wrapper) {
        return wrapper.getFields().stream()
                .filter(field -> field.getType() == FieldDescriptor.Type.MESSAGE
                        && field.getMessageType().equals(method.getInputType()))
                .findAny()
                .orElseThrow(
                        () -> new IllegalStateException(wrapper.getName() + " has no field for " + method.getName()));
    }

    public Endpoint unary(MethodDescriptor method, Message prototype, Unary handler) {
        return endpoint(method, prototype, (exchange, type, call, request) -> {
            return beforeDeadline(exchange, type, handler.call(call, request))
                    .flatMap(wire -> prepareAnswer(exchange, type, method, wire))
                    // A slow reader would otherwise keep the message in memory beside its encoding.
                    .onTerminateDetach()
                    .flatMap(Function.identity());
        });
    }

    public Endpoint streaming(MethodDescriptor method, Message prototype, Streaming handler) {
        return endpoint(method, prototype, (exchange, type, call, request) -> {
            return beforeDeadline(exchange, type, handler.open(call, request, type.encoding()))
                    .onTerminateDetach()
                    .flatMap(writer -> OpenResponse.open(
                            exchange, type.name(), reason -> type.protocol().finish(exchange, reason), response -> {
                                type.protocol()
                                        .timeLeft(exchange)
                                        .ifPresent(limit -> response.endAfter(limit, deadlinePassed()));
                                writer.accept(response);
                            }));
        });
    }

    private Endpoint endpoint(MethodDescriptor method, Message prototype, Body body) {
        return route(
                method,
                (exchange, type) -> beforeDeadline(exchange, type, exchange.caller(tokens))
                        .flatMap(caller -> type.protocol()
                                .readMessage(exchange)
                                .flatMap(bytes -> body.serve(
                                        exchange,
                                        type,
                                        callOf(caller, exchange),
                                        type.encoding().decode(bytes, prototype)))));
    }

    /** Picks the protocol, and gives any error in its form. */
    static Endpoint route(MethodDescriptor method, BiFunction<Exchange, ContentType, Mono<Void>> handler) {
        boolean streams = method.isServerStreaming();
        return Endpoint.post("/" + method.getService().getFullName() + "/" + method.getName(), exchange -> {
            ContentType type = ContentType.of(exchange.header(HttpHeaders.CONTENT_TYPE));
            if (type == null || type.protocol() == (streams ? Protocol.CONNECT_UNARY : Protocol.CONNECT_STREAM)) {
                String family = streams ? "application/connect+" : "application/";
                return exchange.refuse(
                        415,
                        Refusal.invalid(
                                "Content-Type must be " + family + "json, " + family + "proto, or a gRPC type"));
            }
            return Mono.defer(() -> handler.apply(exchange, type))
                    .onErrorResume(
                            error -> !exchange.response().isCommitted(),
                            error -> type.protocol().refuse(exchange, type.name(), exchange.refusalFor(error)));
        });
    }

    /** Finds room for the answer and encodes it. The result sends it. */
    private static Mono<Mono<Void>> prepareAnswer(
            Exchange exchange, ContentType type, MethodDescriptor method, byte[] wire) {
        Admission admission = exchange.admission();
        IntConsumer hold = wire.length > SMALL_ANSWER_BYTES ? admission.response()::take : bytes -> {};
        return Mono.defer(() -> {
                    hold.accept(wire.length);
                    return admission.inTurn(
                            wire.length,
                            () -> type.protocol()
                                    .respond(
                                            exchange,
                                            type.name(),
                                            type.encoding().encode(method.getOutputType(), wire, hold)));
                })
                // The code for no room says that nothing was applied.
                .onErrorMap(
                        error -> error instanceof Refusal
                                && method.getOutputType().equals(OperationResponse.getDescriptor()),
                        error -> Code.UNAVAILABLE.because("the operation was applied, but " + error.getMessage()
                                + ": retry it with the same Idempotency-Key"));
    }

    private static <T> Mono<T> beforeDeadline(Exchange exchange, ContentType type, Mono<T> work) {
        return type.protocol()
                .timeLeft(exchange)
                .map(left -> work.timeout(left, Mono.error(Procedures::deadlinePassed)))
                .orElse(work);
    }

    private static Call callOf(Caller caller, Exchange exchange) {
        String key = Objects.requireNonNullElse(exchange.header("idempotency-key"), "");
        Names.checkLength("Idempotency-Key", key, MAX_KEY_LENGTH);
        return new Call(caller, exchange.requestId(), key, exchange.admission());
    }

    private static Refusal deadlinePassed() {
        return Code.DEADLINE_EXCEEDED.because(
                "the deadline passed; an operation may still be applied, so retry it with the same Idempotency-Key");
    }
}
