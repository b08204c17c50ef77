package dev.tideline.transport.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.http.Admission;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.json.JsonBytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** What differs between the protocols that carry a call: framing, header names, and where the outcome goes. */
enum Protocol {
    CONNECT_UNARY("content-encoding", "accept-encoding"),
    CONNECT_STREAM("connect-content-encoding", "connect-accept-encoding"),
    GRPC("grpc-encoding", "grpc-accept-encoding"),
    GRPC_WEB("grpc-encoding", "grpc-accept-encoding");

    private static final int WORTH_COMPRESSING_BYTES = 4096;
    /** A longer timeout is none. Timers count nanoseconds, and would overflow. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(36_500);

    private static final Pattern CONNECT_TIMEOUT = Pattern.compile("[0-9]{1,10}");
    private static final Pattern GRPC_TIMEOUT = Pattern.compile("([0-9]{1,8})([HMSmun])");
    private static final Map<String, TimeUnit> GRPC_UNITS = Map.of(
            "H",
            TimeUnit.HOURS,
            "M",
            TimeUnit.MINUTES,
            "S",
            TimeUnit.SECONDS,
            "m",
            TimeUnit.MILLISECONDS,
            "u",
            TimeUnit.MICROSECONDS,
            "n",
            TimeUnit.NANOSECONDS);

    private final String compressionHeader;
    private final String acceptHeader;

    Protocol(String compressionHeader, String acceptHeader) {
        this.compressionHeader = compressionHeader;
        this.acceptHeader = acceptHeader;
    }

    /** The request's one message. What follows it runs in the tenant's turn, off the event loop if it may be large. */
    Mono<byte[]> readMessage(Exchange exchange) {
        String compression = exchange.header(compressionHeader);
        Admission admission = exchange.admission();
        return exchange.body(this == CONNECT_UNARY ? 0 : Frames.HEADER_BYTES)
                .flatMap(body -> admission.inTurn(
                        compression == null
                                ? body.length
                                : (int) Math.min(Integer.MAX_VALUE, (long) Gzip.MAX_RATIO * body.length),
                        () -> {
                            byte[] message = this == CONNECT_UNARY
                                    ? Gzip.inflate(body, compression)
                                    : Frames.unwrap(body, compression);
                            if (message.length > body.length) {
                                admission.request().resize(message.length);
                            }
                            return message;
                        }))
                .onTerminateDetach();
    }

    /** Each message of a streamed request, as soon as it is whole. At most {@code maxBytes} may wait. */
    Flux<byte[]> readMessages(Exchange exchange, int maxBytes) {
        String compression = exchange.header(compressionHeader);
        ByteBuf pending =
                Unpooled.wrappedBuffer(new byte[Frames.HEADER_BYTES + maxBytes]).clear();
        HttpServerRequest request = ServerHttpRequestDecorator.getNativeRequest(exchange.request());
        return request.receive()
                .asByteArray()
                .concatMapIterable(piece -> Frames.completedBy(piece, pending), 1)
                .map(frame -> Frames.unwrap(frame, compression));
    }

    /** Of the timeout that the caller has given, which counts from the request's arrival. */
    Optional<Duration> timeLeft(Exchange exchange) {
        boolean connect = this == CONNECT_UNARY || this == CONNECT_STREAM;
        String name = connect ? "connect-timeout-ms" : "grpc-timeout";
        return Optional.ofNullable(exchange.header(name))
                .map(value -> {
                    Matcher parts = (connect ? CONNECT_TIMEOUT : GRPC_TIMEOUT).matcher(value);
                    if (!parts.matches()) {
                        throw Names.wrong(name, "a timeout", value);
                    }
                    return Duration.ofMillis(
                            connect
                                    ? Long.parseLong(value)
                                    : requireNonNull(GRPC_UNITS.get(parts.group(2)))
                                            .toMillis(Long.parseLong(parts.group(1))));
                })
                .filter(timeout -> timeout.compareTo(LONGEST_TIMEOUT) < 0)
                .map(timeout -> Duration.ofNanos(Math.max(0, timeout.toNanos() - exchange.ageNanos())));
    }

    Mono<Void> respond(Exchange exchange, String contentType, ByteBuffer message) {
        boolean compress = message.remaining() >= WORTH_COMPRESSING_BYTES
                && Gzip.isAccepted(exchange.request().getHeaders().getOrEmpty(acceptHeader));
        ByteBuffer body = compress ? Gzip.deflate(message) : message;
        Mono<Void> sent = this == CONNECT_UNARY
                ? exchange.send(contentType, body)
                : exchange.sendUnsized(
                        contentType, Frames.wrap(compress ? Frames.COMPRESSED : 0, body, finish(exchange, null)));
        // Only now is it sure that this body, and not a refusal, follows the headers.
        if (compress) {
            exchange.response().getHeaders().set(compressionHeader, Gzip.NAME);
        }
        return sent;
    }

    Mono<Void> refuse(Exchange exchange, String contentType, Refusal refusal) {
        HttpHeaders headers = exchange.response().getHeaders();
        if (refusal.code() == Code.UNIMPLEMENTED) {
            headers.set(acceptHeader, Gzip.NAME);
        }
        if (this == CONNECT_UNARY) {
            return exchange.refuse(refusal);
        }
        exchange.noteFailure(refusal);
        if (this == GRPC) {
            // Trailers-Only: a client that has had headers of their own takes the call for begun, and does not retry
            // it.
            headers.set(HttpHeaders.CONTENT_TYPE, contentType);
            headers.set("grpc-status", Integer.toString(refusal.code().number()));
            headers.set("grpc-message", UriUtils.encode(refusal.getMessage(), UTF_8));
            if (refusal.code() == Code.RESOURCE_EXHAUSTED) {
                // A negative value says that a retry would not help.
                headers.set(
                        "grpc-retry-pushback-ms",
                        Integer.toString(refusal.retryAfterSeconds() > 0 ? 1000 * refusal.retryAfterSeconds() : -1));
            }
            return exchange.response().setComplete();
        }
        return exchange.send(contentType, finish(exchange, refusal));
    }

    /** Records the outcome in the trailers, or returns the frame that carries it. */
    byte[] finish(Exchange exchange, @Nullable Refusal refusal) {
        if (this == CONNECT_STREAM) {
            JsonBytes end = new JsonBytes(128).raw('{');
            if (refusal != null) {
                end.raw("\"error\":").raw(Exchange.errorJson(refusal));
            }
            return Frames.wrap(Frames.CONNECT_END, end.raw('}').toArray());
        }
        int status = refusal == null ? 0 : refusal.code().number();
        String message = refusal == null ? "" : UriUtils.encode(refusal.getMessage(), UTF_8);
        if (this == GRPC_WEB) {
            return Frames.wrap(
                    Frames.WEB_TRAILERS,
                    ("grpc-status: " + status + "\r\ngrpc-message: " + message + "\r\n").getBytes(UTF_8));
        }
        HttpServerResponse response = ServerHttpResponseDecorator.getNativeResponse(exchange.response());
        response.trailerHeaders(
                trailers -> trailers.setInt("grpc-status", status).set("grpc-message", message));
        return new byte[0];
    }
}
