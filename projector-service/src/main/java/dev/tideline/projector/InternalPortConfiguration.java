package dev.tideline.projector;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Query;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.query.Projection;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Mono;

/** A projector as its own process: it answers gateways that show the internal secret. */
@Configuration(proxyBeanMethods = false)
@Import(ProjectorConfiguration.class)
@EnableConfigurationProperties(InternalSettings.class)
public class InternalPortConfiguration {
    @Bean
    Routes internalRoutes(Projection projection, InternalSettings internal) {
        return () -> List.of(Endpoint.post(
                Projection.PATH,
                exchange -> internal.accepts(exchange.authorization())
                        ? exchange.body(Exchange.MAX_BODY_BYTES)
                                .map(body -> Wire.decode(Query.parser(), body))
                                .flatMap(query -> answer(exchange, projection, query))
                        : exchange.refuse(Code.UNAUTHENTICATED.because("the internal secret is wrong"))));
    }

    private static Mono<Void> answer(Exchange exchange, Projection projection, Query query) {
        exchange.admission().admit(query.getCaller().getTenant());
        return projection.ask(query).flatMap(answer -> exchange.send("application/proto", answer.toByteArray()));
    }
}
