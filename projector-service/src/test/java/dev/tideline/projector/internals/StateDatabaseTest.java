package dev.tideline.projector.internals;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Answer;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.rows.CheckpointRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It leans on Streams' wrappers, its store's private handle and its order of commits, so an upgrade of Kafka must pass this. */
class StateDatabaseTest {
    private static final Query READ = Calls.query(Calls.STAFF, "GetServerInfo", "");

    private final Set<StateDatabase> open = ConcurrentHashMap.newKeySet();
    private final List<Answer> beforeCommit = new ArrayList<>();
    private final List<Answer> afterCommit = new ArrayList<>();
    private Engine engine;

    private final class Batches implements Processor<byte[], byte[], Void, Void> {
        private ProcessorContext<Void, Void> context;

        @Override
        public void init(ProcessorContext<Void, Void> given) {
            context = given;
            KeyValueStore<byte[], byte[]> logged = context.getStateStore(Topics.PROJECTOR_STORE);
            // With no cache, every read goes to the database.
            engine = StateDatabase.within(logged)
                    .serve(logged, store -> new Engine(store, 1, 10, 0, Engine.SLICE_BYTES));
            StateDatabase.within(logged).afterEachCommit(() -> afterCommit.add(engine.ask(READ)));
        }

        @Override
        public void process(Record<byte[], byte[]> record) {
            engine.write(
                    engine.decide(Wire.decode(OperationBatch.parser(), record.value()), record.timestamp()),
                    CheckpointRow.getDefaultInstance());
            beforeCommit.add(engine.ask(READ));
            context.commit();
        }
    }

    @Test
    void writesAreLoggedReadAtOnceAndKnownToBeCommittedAfterwards(@TempDir Path directory) {
        Properties config = new Properties();
        config.put(StreamsConfig.STATE_DIR_CONFIG, directory.toString());
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put("enable.transactional.statestores", true);
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, Topics.PROJECTOR_APPLICATION);
        Topology topology = new Topology()
                .addSource("in", new ByteArrayDeserializer(), new ByteArrayDeserializer(), Topics.OPERATIONS)
                .addProcessor("engine", Batches::new, "in")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                new StateDatabase.Supplier(open), Serdes.ByteArray(), Serdes.ByteArray()),
                        "engine");

        try (TopologyTestDriver driver = new TopologyTestDriver(topology, config)) {
            driver.createInputTopic(Topics.OPERATIONS, new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeInput(OperationBatch.newBuilder()
                            .addOperations(Calls.operation(Calls.STAFF, "CreateTenant", ""))
                            .build()
                            .toByteArray());

            assertThat(beforeCommit)
                    .singleElement()
                    .extracting(Answer::getSeq, Answer::getCommitted)
                    .containsExactly(1L, false);
            assertThat(afterCommit)
                    .singleElement()
                    .extracting(Answer::getSeq, Answer::getCommitted)
                    .containsExactly(1L, true);
            assertThat(driver.producedTopicNames()).contains(Topics.CHANGELOG);
            assertThat(open).hasSize(1);
        }
        assertThat(open).isEmpty();
    }
}
