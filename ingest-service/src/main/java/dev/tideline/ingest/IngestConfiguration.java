package dev.tideline.ingest;

import dev.tideline.ingest.append.OperationLog;
import dev.tideline.runtime.RuntimeConfiguration;
import dev.tideline.runtime.http.Routes;
import dev.tideline.runtime.log.KafkaClients;
import dev.tideline.runtime.log.LogSettings;
import dev.tideline.runtime.log.TopicSetup;
import dev.tideline.runtime.log.Topics;
import dev.tideline.runtime.rpc.Procedures;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Ingest's beans. */
@Configuration(proxyBeanMethods = false)
@Import(RuntimeConfiguration.class)
@EnableConfigurationProperties(IngestSettings.class)
public class IngestConfiguration {
    @Bean
    OperationLog operationLog(
            KafkaClients kafka,
            Admin admin,
            TopicSetup topics,
            LogSettings log,
            IngestSettings settings,
            MeterRegistry meters) {
        topics.ensure(List.of(Topics.OPERATIONS, Topics.REPLIES));
        return new OperationLog(kafka, admin, log, settings, meters);
    }

    @Bean
    WriteGuard tenantRates(IngestSettings settings) {
        return new TenantRates(settings.tenantEventsPerSecond());
    }

    @Bean
    Routes operationRoutes(Procedures procedures, OperationLog log, List<WriteGuard> guards) {
        return new OperationRoutes(procedures, log, guards);
    }
}
