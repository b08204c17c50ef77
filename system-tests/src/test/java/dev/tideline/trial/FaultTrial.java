package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.kafka.Topics;
import dev.tideline.schemas.EnvelopeSerde;
import dev.tideline.v1.Envelope;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The local cluster keeps its promises through kills, pauses, wiped disks and restarts. */
class FaultTrial {
    private static final long SEED = Long.getLong("faults.seed", 1);
    /** Lower, for a short run. */
    private static final int MOST_A_LANE = Integer.getInteger("faults.per-lane", Integer.MAX_VALUE);

    private static final int FAILOVERS = Math.min(3, MOST_A_LANE);

    @Test
    void nothingAcknowledgedIsLost(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        System.out.println("Seed " + SEED + "; the nodes' logs are in " + directory);
        try (LocalCluster cluster = new LocalCluster(directory)) {
            cluster.start();
            try (Workload workload = new Workload(cluster.site(), SEED, Duration.ofMillis(250))) {
                workload.awaitReadsSince(System.nanoTime());
                Faults faults = new Faults(cluster, workload, SEED);
                List<Duration> outages =
                        Stream.generate(faults::failOver).limit(FAILOVERS).toList();
                CompletableFuture.allOf(faults.lanes().stream()
                                .map(lane -> CompletableFuture.runAsync(
                                        () -> lane.stream().limit(MOST_A_LANE).forEachOrdered(Runnable::run),
                                        task -> new Thread(task).start()))
                                .toArray(CompletableFuture<?>[]::new))
                        .join();
                System.out.println(faults.count() + " faults");

                workload.finishAndCheck();
                Map<String, List<Long>> topic = seqsInKafka(cluster.reader());
                workload.tenants()
                        .forEach(tenant -> assertThat(topic.get(tenant.id))
                                .as("the seqs of %s in Kafka", tenant.id)
                                .isEqualTo(LongStream.rangeClosed(1, tenant.history.lastSeq())
                                        .boxed()
                                        .toList()));
                assertThat(outages).allSatisfy(outage -> assertThat(outage).isLessThan(Duration.ofSeconds(10)));
            }
        }
    }

    /** A gateway would hide a repeated record, and a direct consumer would not. */
    private static Map<String, List<Long>> seqsInKafka(Properties settings) {
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        Map<String, List<Long>> seqs = new HashMap<>();
        try (EnvelopeSerde serde = new EnvelopeSerde();
                Consumer<String, Envelope> consumer =
                        new KafkaConsumer<>(settings, new StringDeserializer(), serde.deserializer())) {
            List<TopicPartition> partitions = Topics.partitions(Topics.EVENTS, LocalCluster.PARTITIONS);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            await().atMost(Workload.PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofSeconds(1))
                        .forEach(record -> seqs.computeIfAbsent(record.value().getTenant(), tenant -> new ArrayList<>())
                                .add(record.value().getSeq()));
                return partitions.stream().allMatch(partition -> consumer.position(partition) >= ends.get(partition));
            });
        }
        return seqs;
    }
}
