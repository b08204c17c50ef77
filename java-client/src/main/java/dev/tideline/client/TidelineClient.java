package dev.tideline.client;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.SubscribeRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls to one Tideline server, as one caller. It is immutable, and meant to be shared between threads. */
public final class TidelineClient {
    private static final String PROTO = "application/proto";

    private final Transport transport;
    private final RetryPolicy retries;

    /** The supplier is asked for a token before every request, so it can renew one. */
    public TidelineClient(URI server, Supplier<String> tokens) {
        this(
                server,
                tokens,
                HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .connectTimeout(Duration.ofSeconds(10))
                        .build());
    }

    /** With the application's own HTTP client, for its TLS or proxy settings or to share connections. */
    public TidelineClient(URI server, Supplier<String> tokens, HttpClient http) {
        this(new Transport(http, server, tokens), RetryPolicy.DEFAULT);
    }

    private TidelineClient(Transport transport, RetryPolicy retries) {
        this.transport = transport;
        this.retries = retries;
    }

    public TidelineClient withRetries(RetryPolicy policy) {
        return new TidelineClient(transport, policy);
    }

    /** Applies the operation that takes this request, once, however many attempts that needs. */
    public OperationResponse operate(Message request) {
        return operate(request, UUID.randomUUID().toString());
    }

    /** With the caller's own key, a repeat within 24 hours is harmless even from another process. */
    public OperationResponse operate(Message request, String idempotencyKey) {
        MethodDescriptor method = Methods.of(request);
        if (!Methods.isOperation(method)) {
            throw new IllegalArgumentException(method.getName() + " is not an operation");
        }
        return unary(request, idempotencyKey, OperationResponse.parser());
    }

    public <Q extends Message, R extends Message> R read(Query<Q, R> query, Q request) {
        return query.send(this, request);
    }

    /** Any unary call, for tools that learn the method at run time. Reads ignore the key. */
    public Message call(Message request, String idempotencyKey) {
        MethodDescriptor method = Methods.of(request);
        return Methods.isOperation(method)
                ? operate(request, idempotencyKey)
                : unary(
                        request,
                        null,
                        DynamicMessage.getDefaultInstance(method.getOutputType())
                                .getParserForType());
    }

    public FeedPage read(FeedRequest request) {
        Duration timeout = Transport.TIMEOUT.plusSeconds(request.waitSeconds());
        return Backoff.retrying(
                retries,
                () -> JsonAnswers.feedPage(
                        transport.fetch(transport.request(request.path()).build(), "application/json", timeout)));
    }

    /** The frames as they come, with no retry; {@link Subscription} is what keeps a state current. */
    public EventStream subscribe(SubscribeRequest request, Duration maxSilence) {
        return new EventStream(transport, request, maxSilence);
    }

    <R> R unary(Message request, @Nullable String idempotencyKey, Parser<R> parser) {
        String path = Methods.path(Methods.of(request));
        byte[] body = request.toByteArray();
        Duration timeout = Transport.TIMEOUT.plusSeconds(
                request instanceof ReadEventsRequest read ? Math.max(0, read.getWaitSeconds()) : 0);
        byte[] answer = Backoff.retrying(retries, () -> {
            HttpRequest.Builder post = transport.post(path, PROTO, body);
            if (idempotencyKey != null) {
                post.header("Idempotency-Key", idempotencyKey);
            }
            return transport.fetch(post.build(), PROTO, timeout);
        });
        return parse(parser, answer);
    }

    static <R> R parse(Parser<R> parser, byte[] answer) {
        try {
            return parser.parseFrom(answer);
        } catch (InvalidProtocolBufferException e) {
            throw new TidelineException(ErrorCode.INTERNAL, "the answer is not the expected protobuf", null, e);
        }
    }

    Transport transport() {
        return transport;
    }

    RetryPolicy retries() {
        return retries;
    }
}
