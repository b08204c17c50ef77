package dev.tideline.transport.http;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/**
 * The public port's one handler. Every route is an exact path or a prefix, so a map does the work of WebFlux's
 * dispatcher at a fraction of its cost.
 */
public final class Router implements HttpHandler {
    private static final Logger CALLS = LoggerFactory.getLogger("tideline.calls");
    private static final String REQUEST_ID = "x-request-id";
    private static final Pattern ACCEPTED_REQUEST_ID = Pattern.compile("[\\x20-\\x7e]{1,200}");

    private final Map<String, Route> routes = new HashMap<>();
    private final List<Route> prefixes = new ArrayList<>();
    private final Route unknown;
    private final CrossOrigin crossOrigin;
    private final Resources resources;
    private final MeterRegistry meters;

    private record Route(Endpoint endpoint, Map<String, Timer> timers) {}

    public Router(List<Routes> sources, HttpSettings settings, Resources resources, MeterRegistry meters) {
        this.resources = resources;
        this.meters = meters;
        crossOrigin = new CrossOrigin(settings.allowedOrigins());
        sources.stream().flatMap(source -> source.endpoints().stream()).forEach(endpoint -> {
            Route route = new Route(endpoint, new ConcurrentHashMap<>());
            routes.put(endpoint.path(), route);
            if (endpoint.path().endsWith("/") && endpoint.path().length() > 1) {
                prefixes.add(route);
            }
        });
        unknown = new Route(
                new Endpoint(Set.of(HttpMethod.values()), "unknown", Router::noSuchPath), new ConcurrentHashMap<>());
    }

    @Override
    public Mono<Void> handle(ServerHttpRequest request, ServerHttpResponse response) {

        String given = Objects.requireNonNullElse(request.getHeaders().getFirst(REQUEST_ID), "");
        boolean usable = !given.isEmpty() && ACCEPTED_REQUEST_ID.matcher(given).matches();
        Exchange exchange = new Exchange(request, response, usable ? given : newRequestId(), resources);
        response.getHeaders().set(REQUEST_ID, exchange.requestId());
        Route route = find(request.getURI().getRawPath());
        Mono<Void> served = Mono.defer(() -> usable || given.isEmpty()
                        ? serve(route.endpoint(), exchange)
                        : Mono.error(Refusal.invalid("X-Request-Id must be at most 200 printable ASCII characters")))
                .onErrorResume(error -> {
                    Refusal refusal = exchange.refusalFor(error);
                    return response.isCommitted() ? Mono.empty() : exchange.refuse(refusal);
                });
        // Spring drops the body of a HEAD, and with it the step that would have applied the status.
        return (request.getMethod().equals(HttpMethod.HEAD) ? served.then(Mono.defer(response::setComplete)) : served)
                .doFinally(signal -> {
                    exchange.admission().end();
                    record(route, exchange, exchange.ageNanos());
                });
    }

    public boolean servesService(String name) {
        return routes.keySet().stream().anyMatch(path -> path.startsWith("/" + name + "/"));
    }

    private Route find(String path) {
        Route exact = routes.get(path);
        return exact != null
                ? exact
                : prefixes.stream()
                        .filter(route -> path.startsWith(route.endpoint().path()))
                        .findAny()
                        .orElse(unknown);
    }

    private Mono<Void> serve(Endpoint endpoint, Exchange exchange) {
        if (crossOrigin.answersPreflight(exchange)) {
            return exchange.response().setComplete();
        }
        if (!endpoint.methods().contains(exchange.request().getMethod())) {
            exchange.response().getHeaders().setAllow(endpoint.methods());
            return exchange.refuse(
                    405, Code.UNIMPLEMENTED.because(endpoint.path() + " takes only " + endpoint.methods()));
        }
        return endpoint.handler().apply(exchange);
    }

    private void record(Route route, Exchange exchange, long nanos) {
        Code failure = exchange.failure();
        String outcome = failure == null ? "ok" : failure.wireName();
        String path = route.endpoint().path();
        route.timers()
                .computeIfAbsent(
                        outcome,
                        code -> Timer.builder("tideline.calls")
                                .description("Time from a request's arrival to the end of its response")
                                .tags("path", path, "code", code)
                                .serviceLevelObjectives(Latencies.buckets())
                                .register(meters))
                .record(nanos, TimeUnit.NANOSECONDS);
        CALLS.info("{} {} {}us request_id={}", path, outcome, nanos / 1000, exchange.requestId());
    }

    private static Mono<Void> noSuchPath(Exchange exchange) {
        String path = exchange.request().getURI().getRawPath();
        Code code = path.startsWith("/tideline.v1.") ? Code.UNIMPLEMENTED : Code.NOT_FOUND;
        return exchange.refuse(404, code.because("nothing is served at " + Refusal.quote(path)));
    }

    private static String newRequestId() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
