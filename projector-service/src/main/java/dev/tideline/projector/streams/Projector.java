package dev.tideline.projector.streams;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.kafka.EndOffsets;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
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
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import reactor.core.publisher.Mono;

/** Watches over the Kafka Streams application, and is the door through which its state is asked. */
public final class Projector implements Projection, ReadinessCheck, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Projector.class);

    private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(1);

    private final StreamsBuilderFactoryBean application;
    private final EndOffsets ends;
    private final OwnedPartitions owned;
    private final LogSettings log;
    private final boolean alone;
    private final CompletableFuture<SetupProblem> fatal = new CompletableFuture<>();
    private final Workers workers;
    private final Worker standbyCheck;
    private int threadsOwed;

    public Projector(
            ProjectorSettings settings,
            LogSettings log,
            StreamsBuilderFactoryBean application,
            OwnedPartitions owned,
            Workers workers,
            Admin admin,
            MeterRegistry meters) {
        ends = new EndOffsets(admin);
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
                fatal.complete(problem);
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
        Tenure tenure = owned.tenures().get(partition);
        if (tenure == null) {
            return workers.run(query.getCaller().getTenant(), () -> elsewhere(partition));
        }
        if (alone) {
            return ask(tenure, partition, query);
        }
        // This one may have stalled, while another took the partition and acknowledged more.
        return Mono.fromFuture(() -> ends.of(new TopicPartition(Topics.OPERATIONS, partition))
                        .thenCompose(tenure::reaching))
                .thenReturn(true)
                .timeout(CATCH_UP_PATIENCE)
                .onErrorReturn(false)
                .flatMap(current -> current ? ask(tenure, partition, query) : Mono.just(elsewhere(partition)));
    }

    private Mono<Answer> ask(Tenure tenure, int partition, Query query) {
        Answer recalled = tenure.ask(engine -> engine.recall(query));
        // Anything else may wait for a batch or for the disk, which an event loop must not.
        return recalled != null
                ? Mono.just(recalled)
                : workers.run(query.getCaller().getTenant(), () -> answer(tenure, partition, query));
    }

    @Override
    public Optional<String> problem() {
        KafkaStreams streams = application.getKafkaStreams();
        KafkaStreams.State state = streams == null ? KafkaStreams.State.NOT_RUNNING : streams.state();
        if (state != KafkaStreams.State.RUNNING) {
            return Optional.of("the projector is " + state.name().toLowerCase(Locale.ROOT));
        }
        return alone && owned.tenures().values().stream().filter(Tenure::isOpen).count() < log.partitions()
                ? Optional.of("the projector is loading its state")
                : Optional.empty();
    }

    /** Throws what has stopped the projector for good, if anything has. */
    public void throwIfDead() {
        if (fatal.isDone()) {
            throw fatal.join();
        }
    }

    /** Waits until the projector has stopped for good, and returns the cause. */
    public SetupProblem awaitDeath() {
        return fatal.join();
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

    private Answer answer(Tenure tenure, int partition, Query query) {
        try {
            Answer answer = tenure.ask(engine -> engine.ask(query));
            if (answer != null) {
                return answer;
            }
        } catch (StoreFailure failure) {
            LOG.warn("Partition {} could not be read", partition, failure);
        }
        return elsewhere(partition);
    }

    private Answer elsewhere(int partition) {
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
