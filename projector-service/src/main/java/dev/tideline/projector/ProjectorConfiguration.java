package dev.tideline.projector;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaConfiguration;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Windows;
import dev.tideline.projector.streams.OwnBatches;
import dev.tideline.projector.streams.OwnedPartitions;
import dev.tideline.projector.streams.Projector;
import dev.tideline.projector.streams.ProjectorSettings;
import dev.tideline.projector.streams.ProjectorStreams;
import dev.tideline.projector.streams.Resignation;
import dev.tideline.projector.streams.StateCheck;
import dev.tideline.projector.upkeep.Janitor;
import dev.tideline.projector.upkeep.Scrubber;
import dev.tideline.transport.TransportConfiguration;
import dev.tideline.transport.capacity.Workers;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

/** The projector's beans. Its {@link Projection} is a method call; {@link InternalPortConfiguration} serves it to other processes. */
@Configuration(proxyBeanMethods = false)
@Import({TransportConfiguration.class, KafkaConfiguration.class})
@EnableConfigurationProperties(ProjectorSettings.class)
public class ProjectorConfiguration {
    @Bean
    OwnedPartitions ownedPartitions(MeterRegistry meters) {
        return new OwnedPartitions(meters);
    }

    @Bean
    OwnBatches ownBatches(KafkaClients kafka) {
        return new OwnBatches(kafka);
    }

    @Bean
    Resignation resignation(OwnedPartitions owned, OwnBatches ownBatches) {
        return new Resignation(owned, ownBatches);
    }

    @Bean
    StreamsBuilderFactoryBean streams(
            ProjectorSettings settings,
            LogSettings log,
            Windows windows,
            KafkaClients kafka,
            Admin admin,
            TopicSetup topics,
            OwnedPartitions owned,
            OwnBatches ownBatches,
            Relay relay) {
        StateCheck.prepareTopics(topics, admin, log);
        return ProjectorStreams.of(settings, log, windows, kafka, owned, ownBatches, relay);
    }

    @Bean
    Projector projector(
            ProjectorSettings settings,
            LogSettings log,
            StreamsBuilderFactoryBean streams,
            OwnedPartitions owned,
            Workers workers,
            Admin admin,
            MeterRegistry meters) {
        return new Projector(settings, log, streams, owned, workers, admin, meters);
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
            KafkaClients kafka,
            Admin admin,
            LogSettings log,
            Windows windows,
            OwnedPartitions owned,
            OwnBatches ownBatches,
            Clock clock) {
        return new Janitor(kafka, admin, log, windows, owned, ownBatches, clock);
    }
}
