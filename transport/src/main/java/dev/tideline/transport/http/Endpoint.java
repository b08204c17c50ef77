package dev.tideline.transport.http;

import java.util.Set;
import java.util.function.Function;
import org.springframework.http.HttpMethod;
import reactor.core.publisher.Mono;

/** One route. A path that ends in a slash also serves everything below it. */
public record Endpoint(Set<HttpMethod> methods, String path, Function<Exchange, Mono<Void>> handler) {
    public static Endpoint get(String path, Function<Exchange, Mono<Void>> handler) {
        return new Endpoint(Set.of(HttpMethod.GET, HttpMethod.HEAD), path, handler);
    }

    public static Endpoint post(String path, Function<Exchange, Mono<Void>> handler) {
        return new Endpoint(Set.of(HttpMethod.POST), path, handler);
    }
}
