package dev.tideline.projector.streams;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.internals.StateDatabase;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.health.ReadinessCheck;
import dev.tideline.transport.query.Projection;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import reactor.core.publisher.Mono;

/** Watches over the Kafka Streams application, and is the door through which its state is asked. */
public final class Projector implements Projection, ReadinessCheck, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Projector.class);

    private final StreamsBuilderFactoryBean application;
    private final OwnedPartitions owned;
    private final LogSettings log;
    private final boolean alone;
    private volatile @Nullable SetupProblem fatal;
    private final Workers workers;
    private final Worker standbyCheck;
    private int threadsOwed;

    public Projector(
            ProjectorSettings settings,
            LogSettings log,
            StreamsBuilderFactoryBean application,
            OwnedPartitions owned,
            Workers workers,
            MeterRegistry meters) {
        this.workers = workers;
        this.owned = owned;
        this.log = log;
        alone = settings.address() == null;
        this.application = application;
        Counter failures = Counter.builder("tideline.projector.failures")
                .description("Stream threads that died")
                .register(meters);
        application.setStreamsUncaughtExceptionHandler(error -> {
            failures.increment();
            LOG.error("A stream thread failed", error);
            if (NestedExceptionUtils.getMostSpecificCause(error) instanceof SetupProblem problem) {
                fatal = problem;
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            }
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        });

        standbyCheck = new Worker("tideline-standby-check", this::rebuildStaleStandbys, () -> {});
        standbyCheck.startAfter(log.firstUpkeepDelay());
    }

    @Override
    public Mono<Answer> ask(Query query) {
        int partition = log.partitionOf(query.getCaller().getTenant());
        Engine engine = owned.engines().get(partition);
        Answer recalled = engine == null ? null : engine.recall(query);
        // Anything else may wait for a batch or for the disk, which an event loop must not.
        return recalled != null
                ? Mono.just(recalled)
                : workers.run(query.getCaller().getTenant(), () -> answer(partition, query));
    }

    @Override
    public Optional<String> problem() {
        KafkaStreams streams = application.getKafkaStreams();
        KafkaStreams.State state = streams == null ? KafkaStreams.State.NOT_RUNNING : streams.state();
        if (state != KafkaStreams.State.RUNNING) {
            return Optional.of("the projector is " + state.name().toLowerCase(Locale.ROOT));
        }
        return alone && owned.numbers().size() < log.partitions()
                ? Optional.of("the projector is loading its state")
                : Optional.empty();
    }

    /** Throws what has stopped the projector for good, if anything has. */
    public void throwIfDead() {
        if (fatal != null) {
            throw fatal;
        }
    }

    @Override
    public void close() {
        standbyCheck.close();
    }

    /** Such a standby would never serve, but it holds what was erased. Only its thread's end closes it. */
    private Duration rebuildStaleStandbys() {
        KafkaStreams streams = application.getKafkaStreams();
        if (streams == null) {
            return log.upkeepInterval();
        }
        if (owned.stores().stream().anyMatch(StateDatabase::isStale)) {
            LOG.warn("A standby has missed deletions, and will be rebuilt from Kafka");
            // A client whose last thread has gone stays up, and takes new ones.
            streams.metadataForLocalThreads().forEach(thread -> {
                threadsOwed++;
                streams.removeStreamThread();
            });
        }
        while (threadsOwed > 0 && streams.addStreamThread().isPresent()) {
            threadsOwed--;
        }
        return log.upkeepInterval();
    }

    private Answer answer(int partition, Query query) {
        Engine engine = owned.engines().get(partition);
        try {
            if (engine != null) {
                return engine.ask(query);
            }
        } catch (StoreFailure failure) {
            LOG.warn("Partition {} could not be read", partition, failure);
        }
        return Answer.newBuilder().setMovedTo(alone ? "" : ownerOf(partition)).build();
    }

    private String ownerOf(int partition) {
        TopicPartition input = new TopicPartition(Topics.OPERATIONS, partition);
        KafkaStreams streams = application.getKafkaStreams();
        return streams == null || !streams.state().isRunningOrRebalancing()
                ? ""
                : streams.metadataForAllStreamsClients().stream()
                        .filter(client -> client.topicPartitions().contains(input))
                        .map(client -> client.host() + ":" + client.port())
                        .findAny()
                        .orElse("");
    }
}
