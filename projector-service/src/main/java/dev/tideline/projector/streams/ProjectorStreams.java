package dev.tideline.projector.streams;

import com.github.luben.zstd.util.Native;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Windows;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.internals.StateDatabase;
import dev.tideline.projector.internals.StreamsClients;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.storage.RocksLibrary;
import dev.tideline.transport.capacity.Capacity;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.Stores;
import org.springframework.kafka.config.KafkaStreamsInfrastructureCustomizer;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

/** The Kafka Streams application: one processor and its store between the operations and the topics that it writes. */
public final class ProjectorStreams {
    /** Its lifecycle phase. It starts before the web server, and stops after it. */
    public static final int PHASE = 0;

    private static final int SECONDS_TO_CLOSE = 3;

    private ProjectorStreams() {}

    public static StreamsBuilderFactoryBean of(
            ProjectorSettings settings,
            LogSettings log,
            Windows windows,
            KafkaClients kafka,
            OwnedPartitions owned,
            OwnBatches ownBatches,
            Relay relay) {
        RocksLibrary.load(settings.data());
        // As for RocksDB, since the temporary directory may forbid running code.
        Native.load(settings.data().toFile());
        long cacheBytes = Math.min(settings.cacheSize().toBytes(), Capacity.heapBytes() / 8) / log.partitions();
        Function<ByteStore, Engine> engines = store ->
                new Engine(store, log.partitions(), windows.stream().keepEvents(), cacheBytes, Engine.SLICE_BYTES);
        IntFunction<Tenure.Terms> terms = partition -> new Tenure.Terms(
                Engine.RULES, settings.acceptLoss(), owned.resigning::get, new Announcements(relay, partition)::send);
        StreamsBuilderFactoryBean streams = new StreamsBuilderFactoryBean();
        streams.setStreamsConfiguration(StreamsSettings.of(settings, log, kafka));
        streams.setClientSupplier(new StreamsClients());
        streams.setInfrastructureCustomizer(new KafkaStreamsInfrastructureCustomizer() {
            @Override
            public void configureTopology(Topology topology) {
                fill(topology, owned, () -> new BatchProcessor(owned, ownBatches, engines, terms));
            }
        });
        streams.setPhase(PHASE);
        streams.setCloseTimeout(SECONDS_TO_CLOSE);
        streams.setLeaveGroupOnClose(settings.address() != null);
        return streams;
    }

    private static void fill(
            Topology topology, OwnedPartitions owned, ProcessorSupplier<byte[], byte[], byte[], Outgoing> processors) {
        TopicNameExtractor<byte[], Outgoing> topic = (key, outgoing, context) -> outgoing.topic();
        Serializer<Outgoing> value = (name, outgoing) -> outgoing.value();
        topology.addSource("operations", new ByteArrayDeserializer(), new ByteArrayDeserializer(), Topics.OPERATIONS)
                .addProcessor("engine", processors, "operations")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                new StateDatabase.Supplier(owned.stores()), Serdes.ByteArray(), Serdes.ByteArray()),
                        "engine")
                .addSink("out", topic, new ByteArraySerializer(), value, new SamePartition(), "engine");
    }

    private static final class SamePartition implements StreamPartitioner<byte[], Outgoing> {
        @Override
        @SuppressWarnings("removal") // It is still the interface's one abstract method.
        public Optional<Set<Integer>> partitions(String topic, byte[] key, Outgoing outgoing, int count) {
            return outgoing.partition();
        }
    }
}
