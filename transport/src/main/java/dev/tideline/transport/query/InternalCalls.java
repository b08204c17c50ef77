package dev.tideline.transport.query;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Answer;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.tcp.SslProvider.GenericSslContextSpec;

/** Calls from one service to another: protobuf over HTTP, signed in by the internal secret, and answered with an {@link Answer}. */
public record InternalCalls(InternalSettings internal) {
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(2);

    /** Makes the calls of one process. An error that is not a {@link Refusal} means that another address may do better. */
    public interface Client {
        Mono<Answer> call(String address, String path, MessageLite request, Duration patience);
    }

    /** The handler must admit the exchange for its tenant. */
    public <T> Endpoint endpoint(String path, Parser<T> parser, BiFunction<Exchange, T, Mono<Answer>> handler) {
        return Endpoint.post(
                path,
                exchange -> internal.accepts(exchange.authorization())
                        ? exchange.body(Exchange.MAX_BODY_BYTES)
                                .flatMap(body -> handler.apply(exchange, Wire.decode(parser, body)))
                                .flatMap(answer -> exchange.send("application/proto", answer.toByteArray()))
                        : exchange.refuse(Code.UNAUTHENTICATED.because("the internal secret is wrong")));
    }

    /** A result or its refusal, as an answer. */
    public static Mono<Answer> answer(Supplier<Mono<? extends MessageLite>> result) {
        return Mono.<MessageLite>defer(result)
                .map(message ->
                        Answer.newBuilder().setResult(message.toByteString()).build())
                .defaultIfEmpty(Answer.getDefaultInstance())
                .onErrorResume(
                        Refusal.class,
                        refusal -> Mono.just(Answer.newBuilder()
                                .setFailure(refusal.toFailure())
                                .build()));
    }

    /** It uses TLS if it is given a PEM file of certificates to trust. */
    public Client client(ConnectionProvider connections, @Nullable Path trusted) {
        HttpClient plain = HttpClient.create(connections)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) TIME_TO_CONNECT.toMillis())
                .headers(headers -> headers.set(HttpHeaders.AUTHORIZATION, internal.authorization()));
        HttpClient http = trusted == null ? plain : plain.secure(tls -> tls.sslContext(trusting(trusted)));
        String scheme = trusted == null ? "http://" : "https://";
        return (address, path, request, patience) -> http.responseTimeout(patience)
                .post()
                .uri(scheme + address + path)
                .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(request.toByteArray())))
                .responseSingle((response, body) -> body.asByteArray()
                        .defaultIfEmpty(new byte[0])
                        .map(bytes -> answerIn(address, response.status().code(), bytes)));
    }

    private static Answer answerIn(String address, int status, byte[] body) {
        if (status == Code.RESOURCE_EXHAUSTED.httpStatus()) {
            throw Refusal.overloaded("the tenant has used up its share of a service's memory", 1);
        }
        if (status != HttpStatus.OK.value()) {
            LoggerFactory.getLogger(InternalCalls.class)
                    .warn(
                            "The service at {} answered {}; 401 or 404 means that it lacks this TIDELINE_INTERNAL_SECRET",
                            address,
                            status);
            throw new IllegalStateException("status " + status);
        }
        return Wire.decodeSharing(Answer.parser(), body);
    }

    private static GenericSslContextSpec<?> trusting(Path certificates) {
        return Http11SslContextSpec.forClient().configure(tls -> tls.trustManager(certificates.toFile()));
    }
}
