package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The local cluster keeps its promises through kills, pauses, cuts in the network, stepped clocks, wiped disks and restarts. */
class ClusterFaultTrial {
    private static final int FAILOVERS = 2;

    @Test
    void nothingAcknowledgedIsLost(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        System.out.println("Seed " + FaultLog.SEED + "; the nodes' logs are in " + directory);
        try (LocalCluster cluster = new LocalCluster(directory)) {
            cluster.start();
            try (Workload workload = new Workload(cluster.site(), FaultLog.SEED, Duration.ofMillis(20))) {
                workload.awaitReadsSince(System.nanoTime());
                ClusterFaults faults = new ClusterFaults(cluster, workload, FaultLog.SEED);
                List<Duration> outages =
                        Stream.generate(faults::failOver).limit(FAILOVERS).toList();
                Duration webhookOutage = faults.failWebhooksOver();
                faults.outage();
                for (int round = 0; round < FaultLog.ROUNDS; round++) {
                    CompletableFuture.allOf(faults.lanes().stream()
                                    .map(lane -> CompletableFuture.runAsync(
                                            () -> lane.forEach(Runnable::run), task -> new Thread(task).start()))
                                    .toArray(CompletableFuture<?>[]::new))
                            .join();
                }
                workload.finishAndCheck();
                assertThat(webhookOutage).isLessThan(Duration.ofSeconds(15));
                assertThat(outages).allSatisfy(outage -> assertThat(outage).isLessThan(Duration.ofSeconds(10)));
            }
        }
    }
}
