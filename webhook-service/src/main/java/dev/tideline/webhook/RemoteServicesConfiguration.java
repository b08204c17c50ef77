package dev.tideline.webhook;

import dev.tideline.kafka.LogSettings;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.webhook.WebhookSettings;
import dev.tideline.webhook.cluster.Membership;
import dev.tideline.webhook.cluster.RemoteServices;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The webhook service as its own process, one of any number. */
@Configuration(proxyBeanMethods = false)
@Import(WebhookConfiguration.class)
@EnableConfigurationProperties(InternalSettings.class)
public class RemoteServicesConfiguration {
    @Bean
    RemoteServices remoteServices(WebhookSettings settings, InternalSettings internal, LogSettings log) {
        return new RemoteServices(settings, internal, log);
    }

    @Bean
    Membership membership() {
        return new Membership(false);
    }
}
