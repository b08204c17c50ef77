package dev.tideline.runtime.http;

import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.json.JsonBytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** One request and its response. */
public final class Exchange {
    public static final int MAX_BODY_BYTES = 4 * 1024 * 1024;
    public static final String JSON = "application/json";

    private final ServerHttpRequest request;
    private final ServerHttpResponse response;
    private final String requestId;
    private volatile @Nullable Code failure;

    Exchange(ServerHttpRequest request, ServerHttpResponse response, String requestId) {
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

    public @Nullable String header(String name) {
        return request.getHeaders().getFirst(name);
    }

    public @Nullable String authorization() {
        return header(HttpHeaders.AUTHORIZATION);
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
        if (request.getHeaders().getContentLength() > limit) {
            return Mono.error(tooLarge());
        }
        return DataBufferUtils.join(request.getBody(), limit)
                .map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    DataBufferUtils.release(buffer.read(bytes));
                    return bytes;
                })
                .defaultIfEmpty(new byte[0])
                .onErrorMap(DataBufferLimitException.class, e -> tooLarge());
    }

    public ByteBufAllocator allocator() {
        return buffers().getByteBufAllocator();
    }

    public Mono<Void> send(String contentType, byte[] body) {
        return send(contentType, Unpooled.wrappedBuffer(body));
    }

    /** Takes over the buffer. */
    public Mono<Void> send(String contentType, ByteBuf body) {
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, contentType);
        response.getHeaders().setContentLength(body.readableBytes());
        return response.writeWith(Mono.just(buffers().wrap(body)));
    }

    /** Answers with Connect's status and error body. */
    public Mono<Void> refuse(Refusal refusal) {
        return refuse(refusal.code().httpStatus(), refusal);
    }

    public Mono<Void> refuse(int status, Refusal refusal) {
        response.setRawStatusCode(status);
        if (refusal.code() == Code.UNAUTHENTICATED) {
            response.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        noteFailure(refusal);
        return send(JSON, errorJson(refusal));
    }

    /** For the log, the metrics and {@code Retry-After}, whichever way the protocol carries the error. */
    public void noteFailure(Refusal refusal) {
        failure = refusal.code();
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

    @Nullable
    Code failure() {
        return failure;
    }

    private NettyDataBufferFactory buffers() {
        return (NettyDataBufferFactory) response.bufferFactory();
    }
}
