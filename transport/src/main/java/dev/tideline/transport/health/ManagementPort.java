package dev.tideline.transport.health;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Serves {@code /metrics} apart from the public port. */
public final class ManagementPort implements AutoCloseable {
    private final JvmGcMetrics garbage = new JvmGcMetrics();
    private final DisposableServer server;

    public ManagementPort(String address, int port, PrometheusMeterRegistry meters) {
        List.of(
                        garbage,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics())
                .forEach(binder -> binder.bindTo(meters));
        server = HttpServer.create()
                .host(address)
                .port(port)
                .route(routes -> routes.get(
                        "/metrics",
                        (request, response) -> response.header(
                                        "content-type", "text/plain; version=0.0.4; charset=utf-8")
                                .sendString(
                                        Mono.fromCallable(meters::scrape).subscribeOn(Schedulers.boundedElastic()),
                                        UTF_8)))
                .bindNow();
    }

    @Override
    public void close() {
        server.dispose();
        garbage.close();
    }
}
