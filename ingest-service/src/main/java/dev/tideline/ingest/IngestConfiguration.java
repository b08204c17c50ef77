package dev.tideline.ingest;

import dev.tideline.domain.webhook.WebhookCallers;
import dev.tideline.ingest.append.IngestSettings;
import dev.tideline.ingest.append.OperationLog;
import dev.tideline.internal.Operation;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaConfiguration;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.transport.TransportConfiguration;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.rpc.Procedures;
import dev.tideline.transport.webhook.WebhookReports;
import dev.tideline.transport.webhook.WebhookSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Ingest's beans. */
@Configuration(proxyBeanMethods = false)
@Import({TransportConfiguration.class, KafkaConfiguration.class})
@EnableConfigurationProperties({IngestSettings.class, WebhookSettings.class})
public class IngestConfiguration {
    @Bean
    OperationLog operationLog(
            KafkaClients kafka,
            Relay relay,
            Admin admin,
            TopicSetup topics,
            LogSettings log,
            IngestSettings settings,
            MeterRegistry meters) {
        topics.ensure(List.of(Topics.OPERATIONS, Topics.REPLIES));
        return new OperationLog(kafka, relay, admin, log, settings, meters);
    }

    @Bean
    WriteGuard tenantRates(IngestSettings settings) {
        return new TenantRates(settings.tenantEventsPerSecond());
    }

    @Bean
    WriteGuard receiverGuard(WebhookSettings settings) {
        return new ReceiverGuard(settings.addressRule());
    }

    @Bean
    WebhookReports webhookReports(OperationLog log) {
        return report -> log.append(Operation.newBuilder()
                        .setCaller(WebhookCallers.service(report.getTenant()))
                        .setReportWebhooks(report)
                        .build())
                .then();
    }

    @Bean
    Routes operationRoutes(Procedures procedures, OperationLog log, List<WriteGuard> guards) {
        return new OperationRoutes(procedures, log, guards);
    }
}
