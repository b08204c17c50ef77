package dev.tideline.projector;

import dev.tideline.projector.streams.OwnedPartitions;
import dev.tideline.projector.streams.Projector;
import dev.tideline.projector.streams.StateCheck;
import dev.tideline.projector.upkeep.Janitor;
import dev.tideline.projector.upkeep.Scrubber;
import dev.tideline.runtime.RuntimeConfiguration;
import dev.tideline.runtime.capacity.Workers;
import dev.tideline.runtime.log.KafkaClients;
import dev.tideline.runtime.log.LogSettings;
import dev.tideline.runtime.log.TopicSetup;
import dev.tideline.runtime.log.Windows;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;

/** The projector's beans. Its {@link Projection} is a method call; {@link InternalPortConfiguration} serves it to other processes. */
@Configuration(proxyBeanMethods = false)
@Import(RuntimeConfiguration.class)
@EnableConfigurationProperties(ProjectorSettings.class)
public class ProjectorConfiguration {
    @Bean
    OwnedPartitions ownedPartitions(MeterRegistry meters) {
        return new OwnedPartitions(meters);
    }

    @Bean
    Projector projector(
            ProjectorSettings settings,
            LogSettings log,
            Windows windows,
            KafkaClients kafka,
            Admin admin,
            TopicSetup topics,
            OwnedPartitions owned,
            Workers workers,
            MeterRegistry meters) {
        StateCheck.prepareTopics(topics, admin, log);
        return new Projector(settings, log, windows, kafka, owned, workers, meters);
    }

    @Bean
    @DependsOn("projector")
    Scrubber scrubber(
            KafkaClients kafka,
            Admin admin,
            LogSettings log,
            OwnedPartitions owned,
            Clock clock,
            MeterRegistry meters) {
        return new Scrubber(kafka, admin, log, owned, clock, meters);
    }

    @Bean
    @DependsOn("projector")
    Janitor janitor(
            KafkaClients kafka, Admin admin, LogSettings log, Windows windows, OwnedPartitions owned, Clock clock) {
        return new Janitor(kafka, admin, log, windows, owned, clock);
    }
}
