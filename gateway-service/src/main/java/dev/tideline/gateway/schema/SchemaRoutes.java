package dev.tideline.gateway.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.rpc.Reflection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The schema documents and gRPC reflection. They are the same for everyone, so they need no token. */
public final class SchemaRoutes implements Routes {
    private final Mono<Api> api = Mono.fromCallable(() -> new Api())
            .subscribeOn(Schedulers.boundedElastic())
            .cache();

    /** Made when it is first asked for, which keeps it out of the start-up time. */
    public Mono<Api> api() {
        return api;
    }

    @Override
    public List<Endpoint> endpoints() {
        return Stream.concat(
                        Stream.of(
                                document(
                                        "/openapi.json",
                                        Exchange.JSON,
                                        made -> made.openApiJson().getBytes(UTF_8)),
                                document(
                                        "/schema.json",
                                        Exchange.JSON,
                                        made -> made.schemaJson().getBytes(UTF_8)),
                                document(
                                        "/schema.binpb",
                                        "application/proto",
                                        made -> made.files().toByteArray())),
                        new Reflection(api.map(Api::files)).endpoints().stream())
                .toList();
    }

    private Endpoint document(String path, String contentType, Function<Api, byte[]> render) {
        Mono<byte[]> body = api.map(render).cache();
        return Endpoint.get(path, exchange -> body.flatMap(bytes -> exchange.send(contentType, bytes)));
    }
}
