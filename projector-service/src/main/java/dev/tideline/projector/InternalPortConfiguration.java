package dev.tideline.projector;

import dev.tideline.internal.Query;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.query.Projection;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** A projector as its own process: it answers gateways that show the internal secret. */
@Configuration(proxyBeanMethods = false)
@Import(ProjectorConfiguration.class)
@EnableConfigurationProperties(InternalSettings.class)
public class InternalPortConfiguration {
    @Bean
    Routes internalRoutes(Projection projection, InternalSettings internal) {
        return () ->
                List.of(new InternalCalls(internal).endpoint(Projection.PATH, Query.parser(), (exchange, query) -> {
                    exchange.admission().admit(query.getCaller().getTenant());
                    return projection.ask(query);
                }));
    }
}
