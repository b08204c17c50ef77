package dev.tideline.webhook;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaConfiguration;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.transport.TransportConfiguration;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.capacity.Turns;
import dev.tideline.transport.webhook.WebhookFeeds;
import dev.tideline.transport.webhook.WebhookReports;
import dev.tideline.transport.webhook.WebhookSettings;
import dev.tideline.webhook.cluster.Dispatcher;
import dev.tideline.webhook.cluster.Membership;
import dev.tideline.webhook.delivery.DeliveryMeters;
import dev.tideline.webhook.delivery.Roster;
import dev.tideline.webhook.delivery.Surroundings;
import dev.tideline.webhook.receiver.HttpReceivers;
import dev.tideline.webhook.receiver.Receivers;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.EventLoopGroup;
import java.time.Clock;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.scheduler.Schedulers;
import reactor.netty.resources.LoopResources;

/** The webhook service's beans. It needs a gateway, an ingest and a {@link Membership}: in the same JVM, or from {@link RemoteServicesConfiguration}. */
@Configuration(proxyBeanMethods = false)
@Import({TransportConfiguration.class, KafkaConfiguration.class})
@EnableConfigurationProperties(WebhookSettings.class)
public class WebhookConfiguration {
    private static final int READS_AT_ONCE = 64;

    /** Threads of its own, so that inside {@code up} no receiver's handshake holds a call up. */
    @Bean(destroyMethod = "dispose")
    LoopResources deliveryLoops() {
        return LoopResources.create(
                "tideline-webhooks", Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);
    }

    @Bean
    HttpReceivers receivers(WebhookSettings settings, LoopResources deliveryLoops, Clock clock) {
        return new HttpReceivers(settings, deliveryLoops.onClient(true), clock, HttpReceivers.PATIENCE);
    }

    @Bean
    Surroundings surroundings(
            WebhookFeeds feeds,
            WebhookReports reports,
            Receivers receivers,
            Membership membership,
            Clock clock,
            MeterRegistry meters) {
        SharedBudget memory = new SharedBudget("memory for deliveries", () -> Capacity.heapBytes() / 10);
        memory.register("deliveries", meters);
        return new Surroundings(
                feeds,
                reports,
                receivers,
                memory,
                new Turns(READS_AT_ONCE),
                membership::isSure,
                clock,
                new DeliveryMeters(meters));
    }

    @Bean
    Dispatcher dispatcher(
            KafkaClients kafka,
            Admin admin,
            TopicSetup topics,
            Membership membership,
            Surroundings around,
            LoopResources deliveryLoops) {
        topics.ensure(List.of(Topics.WEBHOOKS));
        EventLoopGroup loops = deliveryLoops.onClient(true);
        return new Dispatcher(
                kafka,
                admin,
                membership,
                tenant -> new Roster(tenant, around, Schedulers.fromExecutorService(loops.next())));
    }
}
