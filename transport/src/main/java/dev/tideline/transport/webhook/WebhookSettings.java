package dev.tideline.transport.webhook;

import dev.tideline.domain.webhook.AddressRule;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * {@code tideline.webhooks}. Ingest needs only {@code allowedNetworks}, and {@code up} has no use for the last three.
 *
 * @param receiverCertificates a PEM file of those to trust beside the JVM's own
 * @param serviceCertificates a PEM file with which gateways and ingests are called over TLS
 */
@ConfigurationProperties("tideline.webhooks")
public record WebhookSettings(
        @DefaultValue List<String> allowedNetworks,
        @Nullable Path receiverCertificates,
        @DefaultValue List<String> gateways,
        @DefaultValue List<String> ingests,
        @Nullable Path serviceCertificates) {
    public AddressRule addressRule() {
        return new AddressRule(allowedNetworks);
    }
}
