package dev.tideline.projector.streams;

import com.github.luben.zstd.util.Native;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.projector.ProjectorSettings;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.runtime.capacity.Capacity;
import dev.tideline.runtime.capacity.Workers;
import dev.tideline.runtime.disk.RocksLibrary;
import dev.tideline.runtime.failure.SetupProblem;
import dev.tideline.runtime.health.ReadinessCheck;
import dev.tideline.runtime.log.KafkaClients;
import dev.tideline.runtime.log.LogSettings;
import dev.tideline.runtime.log.Topics;
import dev.tideline.runtime.log.Windows;
import dev.tideline.runtime.log.Worker;
import dev.tideline.runtime.query.Projection;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;

/** The Kafka Streams application, and the door through which its state is asked. */
public final class Projector implements Projection, ReadinessCheck, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Projector.class);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(3);

    private final KafkaStreams streams;
    private final Producer<byte[], byte[]> replies;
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
            Windows windows,
            KafkaClients kafka,
            OwnedPartitions owned,
            Workers workers,
            MeterRegistry meters) {
        this.workers = workers;
        this.owned = owned;
        this.log = log;
        alone = settings.address() == null;
        RocksLibrary.load(settings.data());
        // As for RocksDB, since the temporary directory may forbid running code.
        Native.load(settings.data().toFile());
        long cacheBytes = Math.min(settings.cacheSize().toBytes(), Capacity.heapBytes() / 8) / log.partitions();
        Topology topology = topology(
                owned,
                store -> new Engine(
                        store, log.partitions(), windows.stream().keepEvents(), cacheBytes, Engine.SLICE_BYTES));
        replies = kafka.producer(null);
        streams = new KafkaStreams(topology, StreamsSettings.of(settings, log, kafka), new StreamsClients(replies));
        Counter failures = Counter.builder("tideline.projector.failures")
                .description("Stream threads that died")
                .register(meters);
        streams.setUncaughtExceptionHandler(error -> {
            failures.increment();
            LOG.error("A stream thread failed", error);
            if (NestedExceptionUtils.getMostSpecificCause(error) instanceof SetupProblem problem) {
                fatal = problem;
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            }
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        });
        streams.start();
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
        KafkaStreams.State state = streams.state();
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
        streams.close(CloseOptions.timeout(TIME_TO_CLOSE)
                .withGroupMembershipOperation(
                        alone
                                ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                                : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        replies.close(Duration.ofSeconds(1));
    }

    /** Such a standby would never serve, but it holds what was erased. Only its thread's end closes it. */
    private Duration rebuildStaleStandbys() {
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
        return !streams.state().isRunningOrRebalancing()
                ? ""
                : streams.metadataForAllStreamsClients().stream()
                        .filter(client -> client.topicPartitions().contains(input))
                        .map(client -> client.host() + ":" + client.port())
                        .findAny()
                        .orElse("");
    }

    private static final class SamePartition implements StreamPartitioner<byte[], Outgoing> {
        @Override
        @SuppressWarnings("removal") // It is still the interface's one abstract method.
        public Optional<Set<Integer>> partitions(String topic, byte[] key, Outgoing outgoing, int count) {
            return outgoing.partition();
        }
    }

    private static Topology topology(OwnedPartitions owned, Function<ByteStore, Engine> engines) {
        TopicNameExtractor<byte[], Outgoing> topic = (key, outgoing, context) -> outgoing.topic();
        Serializer<Outgoing> value = (name, outgoing) -> outgoing.value();

        return new Topology()
                .addSource("operations", new ByteArrayDeserializer(), new ByteArrayDeserializer(), Topics.OPERATIONS)
                .addProcessor("engine", () -> new BatchProcessor(owned, engines), "operations")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                new StateDatabase.Supplier(owned.stores()), Serdes.ByteArray(), Serdes.ByteArray()),
                        "engine")
                .addSink("out", topic, new ByteArraySerializer(), value, new SamePartition(), "engine");
    }
}
