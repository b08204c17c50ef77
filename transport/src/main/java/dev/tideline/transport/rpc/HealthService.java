package dev.tideline.transport.rpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.HealthCheckRequest;
import dev.tideline.internal.HealthCheckResponse;
import dev.tideline.internal.HealthCheckResponse.ServingStatus;
import dev.tideline.transport.health.Readiness;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.OpenResponse;
import dev.tideline.transport.http.Routes;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code grpc.health.v1.Health}, which says what {@code /readyz} does and needs no token either. */
public record HealthService(Readiness readiness, Predicate<String> served) implements Routes {
    static final ServiceDescriptor SERVICE =
            HealthCheckRequest.getDescriptor().getFile().findServiceByName("Health");

    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private interface Answer {
        Mono<Void> give(Exchange exchange, ContentType type, String service);
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(endpoint("Check", this::check), endpoint("Watch", this::watch));
    }

    private static Endpoint endpoint(String name, Answer answer) {
        return Procedures.route(SERVICE.findMethodByName(name), (exchange, type) -> {
            exchange.admission().admitWithoutTenant();
            return type.protocol()
                    .readMessage(exchange)
                    .map(bytes ->
                            (HealthCheckRequest) type.encoding().decode(bytes, HealthCheckRequest.getDefaultInstance()))
                    .flatMap(request -> answer.give(exchange, type, request.getService()));
        });
    }

    private Mono<Void> check(Exchange exchange, ContentType type, String service) {
        if (!isKnown(service)) {
            throw Code.NOT_FOUND.because("this process has no service " + Refusal.quote(service));
        }
        return type.protocol().respond(exchange, type.name(), encoded(type, status()));
    }

    private Mono<Void> watch(Exchange exchange, ContentType type, String service) {
        boolean known = isKnown(service);
        return OpenResponse.open(
                exchange, type.name(), reason -> type.protocol().finish(exchange, reason), response -> {
                    Disposable looks = Flux.interval(
                                    Duration.ZERO, LOOK_EVERY, Schedulers.fromExecutorService(response.loop()))
                            .map(tick -> known ? status() : ServingStatus.SERVICE_UNKNOWN)
                            .distinctUntilChanged()
                            .subscribe(status -> {
                                var unused = response.write(
                                        Unpooled.wrappedBuffer(Frames.wrap(0, encoded(type, status), new byte[0])));
                                if (readiness.isStopping()) {
                                    response.end(Code.UNAVAILABLE.because("the server is shutting down"));
                                }
                            });
                    response.onClose(looks::dispose);
                });
    }

    private boolean isKnown(String service) {
        return service.isEmpty() || served.test(service);
    }

    private ServingStatus status() {
        return readiness.problems().isEmpty() ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
    }

    private static ByteBuffer encoded(ContentType type, ServingStatus status) {
        return type.encoding()
                .encode(
                        HealthCheckResponse.getDescriptor(),
                        HealthCheckResponse.newBuilder()
                                .setStatus(status)
                                .build()
                                .toByteArray(),
                        bytes -> {});
    }
}
