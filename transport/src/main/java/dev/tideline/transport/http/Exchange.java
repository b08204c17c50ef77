package dev.tideline.transport.http;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.json.JsonBytes;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** One request and its response. */
public final class Exchange {
    public static final int MAX_BODY_BYTES = 4 * 1024 * 1024;
    public static final String JSON = "application/json";

    /** A large answer goes out in pieces, so that only one is copied to a direct buffer, and a stall shows. */
    private static final int PIECE_BYTES = 256 * 1024;

    private static final int HEADER_OVERHEAD_BYTES = 50;

    private final ServerHttpRequest request;
    private final Admission admission;
    private final ServerHttpResponse response;
    private final String requestId;
    private final long startNanos = System.nanoTime();
    private volatile @Nullable Code failure;

    Exchange(ServerHttpRequest request, ServerHttpResponse response, String requestId, Resources resources) {
        HttpServerRequest served = ServerHttpRequestDecorator.getNativeRequest(request);
        admission = new Admission(resources, ((Connection) served).channel(), headBytes(served));
        this.request = request;
        this.response = response;
        this.requestId = requestId;
    }

    public static Refusal tooLarge() {
        return Code.RESOURCE_EXHAUSTED.because("the request is larger than the limit of 4 MiB");
    }

    /** Connect's error body. */
    public static byte[] errorJson(Refusal refusal) {
        return new JsonBytes(128)
                .raw("{\"code\":")
                .string(refusal.code().wireName())
                .raw(",\"message\":")
                .string(refusal.getMessage())
                .raw('}')
                .toArray();
    }

    public ServerHttpRequest request() {
        return request;
    }

    public ServerHttpResponse response() {
        return response;
    }

    public String requestId() {
        return requestId;
    }

    public long ageNanos() {
        return System.nanoTime() - startNanos;
    }

    public @Nullable String header(String name) {
        return request.getHeaders().getFirst(name);
    }

    public @Nullable String authorization() {
        return header(HttpHeaders.AUTHORIZATION);
    }

    public Admission admission() {
        return admission;
    }

    /** The caller that the token proves, once the call has been counted for its tenant. */
    public Mono<Caller> caller(Tokens tokens) {
        return tokens.authenticate(authorization()).doOnNext(caller -> admission.admit(caller.getTenant()));
    }

    public Parameters query() {
        String query = request.getURI().getRawQuery();
        return new Parameters(
                query == null
                        ? Map.of()
                        : QueryStringDecoder.builder()
                                .hasPath(false)
                                .semicolonIsNormalChar(true)
                                .build(query)
                                .parameters());
    }

    /** The whole body. {@code framingBytes} may come on top of the limit. */
    public Mono<byte[]> body(int framingBytes) {
        int limit = MAX_BODY_BYTES + framingBytes;
        long declared = request.getHeaders().getContentLength();
        if (declared > limit) {
            return Mono.error(tooLarge());
        }
        return Mono.defer(() -> declared >= 0 && declared <= Admission.SMALL_BYTES
                        ? DataBufferUtils.join(request.getBody(), limit)
                        : joinCounted(declared, limit))
                .map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    DataBufferUtils.release(buffer.read(bytes));
                    return bytes;
                })
                .defaultIfEmpty(new byte[0])
                .onErrorMap(DataBufferLimitException.class, e -> tooLarge());
    }

    public Mono<Void> send(String contentType, byte[] body) {
        return send(contentType, ByteBuffer.wrap(body));
    }

    /** Refuses a large body for which the tenant has no room. */
    public Mono<Void> send(String contentType, ByteBuffer body) {
        hold(body);
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        response.getHeaders().setContentLength(body.remaining());
        return body.remaining() <= Admission.SMALL_BYTES
                ? response.writeWith(Mono.just(wrap(body)))
                : watched(stall -> body.remaining() <= PIECE_BYTES
                        ? response.writeWith(Mono.just(wrap(body)))
                        : writeInPieces(body, stall));
    }

    /** As {@link #send}, but with no length, so that trailers can follow. */
    public Mono<Void> sendUnsized(String contentType, ByteBuffer body) {
        hold(body);
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        leaveUnsized();
        // Spring would give a Flux of one item a length.
        return body.remaining() <= Admission.SMALL_BYTES
                ? response.writeWith(Flux.just(wrap(body), wrap(ByteBuffer.allocate(0))))
                : watched(stall -> writeInPieces(body, stall));
    }

    /** Answers with Connect's status and error body. */
    public Mono<Void> refuse(Refusal refusal) {
        return refuse(refusal.code().httpStatus(), refusal);
    }

    public Mono<Void> refuse(int status, Refusal refusal) {
        response.setRawStatusCode(status);
        if (refusal.code() == Code.UNAUTHENTICATED
                && !response.getHeaders().containsHeader(HttpHeaders.WWW_AUTHENTICATE)) {
            response.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, challenge());
        }
        noteFailure(refusal);
        return send(JSON, errorJson(refusal));
    }

    /** The {@code WWW-Authenticate} of RFC 6750. */
    public String challenge() {
        return "Bearer realm=\"tideline\"" + (authorization() == null ? "" : ", error=\"invalid_token\"");
    }

    /** For the log, the metrics and {@code Retry-After}, whichever way the protocol carries the error. */
    public void noteFailure(Refusal refusal) {
        failure = refusal.code();
        if (admission.shouldDisconnect() && !response.isCommitted()) {
            response.getHeaders().set(HttpHeaders.CONNECTION, "close");
        }
        if (refusal.retryAfterSeconds() > 0 && !response.isCommitted()) {
            response.getHeaders().set(HttpHeaders.RETRY_AFTER, Integer.toString(refusal.retryAfterSeconds()));
        }
    }

    /** What the caller is told of any error. An unexpected one is logged, and shown only by its request id. */
    public Refusal refusalFor(Throwable error) {
        if (error instanceof Refusal refusal) {
            return refusal;
        }
        if (error instanceof reactor.netty.channel.AbortedException || error instanceof IOException) {
            return Code.CANCELED.because("the connection was closed");
        }
        LoggerFactory.getLogger(Exchange.class).error("request_id={} failed", requestId, error);
        return Code.INTERNAL.because("internal error; the server's log has it under request id " + requestId);
    }

    /** HTTP/1.0 has no chunks, so there a body with no length ends with its connection. */
    void leaveUnsized() {
        HttpServerResponse served = ServerHttpResponseDecorator.getNativeResponse(response);
        if (served.version().equals(HttpVersion.HTTP_1_0)) {
            served.chunkedTransfer(false).keepAlive(false);
        }
    }

    @Nullable
    Code failure() {
        return failure;
    }

    private static int headBytes(HttpServerRequest request) {
        int bytes = request.uri().length();
        for (var headers = request.requestHeaders().iteratorCharSequence(); headers.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = headers.next();
            bytes += HEADER_OVERHEAD_BYTES
                    + header.getKey().length()
                    + header.getValue().length();
        }
        return bytes;
    }

    /** A declared length is refused before a byte of it is read. */
    private Mono<DataBuffer> joinCounted(long declared, int limit) {
        SharedBudget.Lease memory = admission.request();
        memory.take(Math.max(0, declared));
        StallWatch stall = admission.newStallWatch();
        AtomicLong arrived = new AtomicLong();
        if (declared > 0) {
            stall.moved();
        }
        Flux<DataBuffer> pieces = request.getBody().handle((piece, sink) -> {
            try {
                if (arrived.addAndGet(piece.readableByteCount()) > Admission.SMALL_BYTES) {
                    stall.moved();
                    memory.resize(Math.max(declared, arrived.get()));
                }
                sink.next(piece);
            } catch (Refusal refusal) {
                DataBufferUtils.release(piece);
                sink.error(refusal);
            }
        });
        return DataBufferUtils.join(pieces, limit)
                .doOnEach(signal -> stall.stop())
                .doOnCancel(stall::stop);
    }

    private void hold(ByteBuffer body) {
        if (body.remaining() > Admission.SMALL_BYTES) {
            admission.response().resize(body.capacity());
        }
    }

    private Mono<Void> watched(Function<StallWatch, Mono<Void>> write) {
        StallWatch stall = admission.newStallWatch();
        stall.moved();
        return write.apply(stall).doFinally(signal -> stall.stop());
    }

    /** Each piece is asked for once the one before has been written. */
    private Mono<Void> writeInPieces(ByteBuffer body, StallWatch stall) {
        return response.writeAndFlushWith(Flux.range(0, (body.remaining() - 1) / PIECE_BYTES + 1)
                .map(index -> Mono.fromSupplier(() -> {
                    stall.moved();
                    int offset = index * PIECE_BYTES;
                    return wrap(body.slice(body.position() + offset, Math.min(PIECE_BYTES, body.remaining() - offset)));
                })));
    }

    private DataBuffer wrap(ByteBuffer bytes) {
        return response.bufferFactory().wrap(bytes);
    }
}
