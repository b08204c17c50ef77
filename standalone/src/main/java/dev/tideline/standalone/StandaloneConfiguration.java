package dev.tideline.standalone;

import dev.tideline.gateway.GatewayConfiguration;
import dev.tideline.ingest.IngestConfiguration;
import dev.tideline.ingest.WriteGuard;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LocalRelay;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.projector.ProjectorConfiguration;
import dev.tideline.webhook.WebhookConfiguration;
import dev.tideline.webhook.cluster.Membership;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.resources.LoopResources;

/** The services in one context, on one port. */
@Configuration(proxyBeanMethods = false)
@Import({ProjectorConfiguration.class, IngestConfiguration.class, GatewayConfiguration.class, WebhookConfiguration.class
})
@EnableConfigurationProperties(DiskSettings.class)
class StandaloneConfiguration {
    /** Event loops of its own. Closing the JVM-wide ones would stop any other platform in this JVM. */
    @Bean
    ReactorResourceFactory reactorResourceFactory() {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        // Reactor's least is four. On fewer cores, each hop of a write through Kafka would wait behind them.
        resources.setLoopResourcesSupplier(() -> LoopResources.create(
                "webflux-http", Math.max(2, Runtime.getRuntime().availableProcessors()), true));
        return resources;
    }

    @Bean
    @Primary
    Relay localRelay() {
        return new LocalRelay();
    }

    @Bean
    Membership membership() {
        return new Membership(true);
    }

    @Bean
    WriteGuard diskGuard(DataDirectory data, DiskSettings disk) {
        return new DiskGuard(data.root(), disk.minFree());
    }

    @Bean
    @DependsOn("projector")
    InitializingBean readerAccess(Admin admin) {
        return () -> KafkaAccess.reader(EmbeddedBroker.READER).grant(admin);
    }

    @Bean
    RestoredEpochs restoredEpochs(DataDirectory data, KafkaClients kafka, Admin admin, LogSettings log) {
        return new RestoredEpochs(data, kafka, admin, log);
    }
}
