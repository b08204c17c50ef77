package dev.tideline.transport;

import static java.util.Objects.requireNonNull;

import dev.tideline.transport.auth.AuthSettings;
import dev.tideline.transport.auth.IssuerSettings;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.health.ManagementPort;
import dev.tideline.transport.health.ManagementSettings;
import dev.tideline.transport.health.Readiness;
import dev.tideline.transport.health.ReadinessCheck;
import dev.tideline.transport.http.Connections;
import dev.tideline.transport.http.HttpSettings;
import dev.tideline.transport.http.NoUpgrade;
import dev.tideline.transport.http.QuietResets;
import dev.tideline.transport.http.Resources;
import dev.tideline.transport.http.Router;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.rpc.HealthService;
import dev.tideline.transport.rpc.Procedures;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The beans of any Tideline process. Auto-configuration is named rather than scanned for, which saves seconds at start. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    NettyReactiveWebServerAutoConfiguration.class,
    SslAutoConfiguration.class,
    LifecycleAutoConfiguration.class
})
@EnableConfigurationProperties({AuthSettings.class, IssuerSettings.class, HttpSettings.class, ManagementSettings.class})
public class TransportConfiguration {
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    PrometheusMeterRegistry meters() {
        return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    }

    @Bean
    @ConditionalOnProperty("tideline.management.port")
    ManagementPort managementPort(ManagementSettings settings, PrometheusMeterRegistry meters) {
        return new ManagementPort(settings.address(), requireNonNull(settings.port()), meters);
    }

    @Bean
    Readiness readiness(List<ReadinessCheck> checks) {
        return new Readiness(checks);
    }

    @Bean
    Routes healthService(Readiness readiness, ObjectProvider<Router> router) {
        return new HealthService(readiness, service -> router.getObject().servesService(service));
    }

    @Bean
    Capacity capacity() {
        return Capacity.of(Capacity.heapBytes());
    }

    @Bean
    Workers workers() {
        return new Workers();
    }

    @Bean
    Connections connections(Capacity capacity) {
        return new Connections(capacity);
    }

    @Bean
    NettyServerCustomizer connectionLimit(Connections connections) {
        return server -> server.doOnBound(bound -> bound.channel().pipeline().addFirst(connections));
    }

    @Bean
    Router httpHandler(
            List<Routes> routes,
            HttpSettings settings,
            Capacity capacity,
            Connections connections,
            Workers workers,
            MeterRegistry meters) {
        Map.of(
                        "calls", capacity.calls(),
                        "requests", capacity.requests(),
                        "responses", capacity.responses(),
                        "connections", connections.budget())
                .forEach((name, budget) -> budget.register(name, meters));
        return new Router(
                routes, settings, new Resources(capacity, connections, workers, settings.stallTimeout()), meters);
    }

    @Bean
    NettyServerCustomizer noUpgrade() {
        return server -> server.doOnChannelInit((observer, channel, address) -> NoUpgrade.install(channel));
    }

    @Bean
    NettyServerCustomizer quietResets() {
        return server -> server.doOnChannelInit(
                (observer, channel, address) -> channel.pipeline().addLast(new QuietResets()));
    }

    /** Lazy, because a projector verifies no tokens. */
    @Bean
    @Lazy
    Tokens tokens(AuthSettings auth, IssuerSettings issuer, Clock clock) {
        return new Tokens(auth, issuer, clock);
    }

    @Bean
    @Lazy
    Procedures procedures(Tokens tokens) {
        return new Procedures(tokens);
    }
}
