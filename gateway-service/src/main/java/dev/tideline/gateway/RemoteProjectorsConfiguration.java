package dev.tideline.gateway;

import dev.tideline.gateway.consistency.RemoteProjectors;
import dev.tideline.gateway.feed.WebhookFeedRoutes;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.query.Projection;
import dev.tideline.transport.webhook.WebhookFeeds;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** A gateway as its own process: it asks projectors over their internal port, and answers webhook services. */
@Configuration(proxyBeanMethods = false)
@Import(GatewayConfiguration.class)
@EnableConfigurationProperties(InternalSettings.class)
public class RemoteProjectorsConfiguration {
    @Bean
    Projection remoteProjectors(GatewaySettings settings, InternalSettings internal, LocalLog local) {
        return new RemoteProjectors(settings.projectors(), settings.projectorCertificates(), internal, local);
    }

    @Bean
    Routes webhookFeedRoutes(InternalSettings internal, WebhookFeeds feeds) {
        return new WebhookFeedRoutes(new InternalCalls(internal), feeds);
    }
}
