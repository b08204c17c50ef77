package dev.tideline.webhook.receiver;

import dev.tideline.domain.webhook.AddressRule;
import dev.tideline.domain.webhook.ReceiverUrls;
import dev.tideline.transport.webhook.WebhookSettings;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.tcp.SslProvider.GenericSslContextSpec;

/** Posts deliveries. It follows no redirect and uses no proxy, so each address that it dials passes the {@link DialGuard}. */
public final class HttpReceivers implements Receivers, AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(15);

    /** It leaves time for the host's next address. */
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(5);

    /** A longer body is not waited for. It costs the connection, and the status still counts. */
    private static final int MAX_BODY_BYTES = 16 * 1024;

    private static final int MAX_HEADER_BYTES = 32 * 1024;

    /** Less than the 5 s after which many servers close a connection, which would fail a request that just then sets out. */
    private static final Duration IDLE = Duration.ofSeconds(4);

    /** Webhooks that share a host must not wait for each other's connections. Each has one, and memory bounds how many are busy. */
    private final ConnectionProvider connections = ConnectionProvider.builder("receivers")
            .maxConnections(Integer.MAX_VALUE)
            .pendingAcquireMaxCount(-1)
            .lifo()
            .maxIdleTime(IDLE)
            .evictInBackground(IDLE)
            .disposeInactivePoolsInBackground(Duration.ofMinutes(1), Duration.ofMinutes(1))
            .build();

    private final HttpClient plain;
    private final Supplier<HttpClient> secure;
    private final Clock clock;
    private final Duration patience;

    public HttpReceivers(WebhookSettings settings, EventLoopGroup loops, Clock clock, Duration patience) {
        this.clock = clock;
        this.patience = patience;
        AddressRule rule = settings.addressRule();
        HttpClient base = HttpClient.create(connections)
                .runOn(loops)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) TIME_TO_CONNECT.toMillis())
                .httpResponseDecoder(decoder -> decoder.maxHeaderSize(MAX_HEADER_BYTES));
        plain = guarded(base, new DialGuard(rule, false));
        Path certificates = settings.receiverCertificates();
        List<X509Certificate> issuers = certificates == null ? null : TrustedIssuers.withThoseIn(certificates);
        // Setting TLS up is slow, and most starts need none.
        secure = SingletonSupplier.of(
                () -> guarded(base, new DialGuard(rule, true)).secure(tls -> tls.sslContext(trusting(issuers))));
    }

    @Override
    public Mono<Result> post(Delivery delivery) {
        return Mono.defer(() -> request(delivery))
                .timeout(patience)
                .onErrorResume(failure -> Mono.just(Result.unanswered(failure)));
    }

    @Override
    public void close() {
        connections.dispose();
    }

    private Mono<Result> request(Delivery delivery) {
        URI uri = ReceiverUrls.parse(delivery.url());
        return (ReceiverUrls.usesTls(uri) ? secure.get() : plain)
                .post()
                .uri(uri)
                .send((request, out) -> {
                    delivery.writeHeaders(clock.millis(), request.requestHeaders()::set);
                    return out.send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(delivery.body())));
                })
                .response(this::resultOf)
                .single();
    }

    private Mono<Result> resultOf(HttpClientResponse response, Flux<ByteBuf> body) {
        Result result = Result.answered(
                response.status().code(), response.responseHeaders().get(HttpHeaders.RETRY_AFTER), clock.millis());
        AtomicLong bytes = new AtomicLong();
        return body.takeWhile(piece -> bytes.addAndGet(piece.readableBytes()) <= MAX_BODY_BYTES)
                .then(Mono.just(result));
    }

    private static HttpClient guarded(HttpClient client, DialGuard guard) {
        return client.doOnChannelInit(
                (observer, channel, address) -> channel.pipeline().addFirst(guard));
    }

    private static GenericSslContextSpec<?> trusting(@Nullable List<X509Certificate> issuers) {
        Http11SslContextSpec usual = Http11SslContextSpec.forClient();
        return issuers == null ? usual : usual.configure(tls -> tls.trustManager(issuers));
    }
}
