package dev.tideline.trial;

import static dev.tideline.trial.LocalCluster.BROKERS;
import static dev.tideline.trial.LocalCluster.GATEWAYS;
import static dev.tideline.trial.LocalCluster.INGESTS;
import static dev.tideline.trial.LocalCluster.PROJECTORS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The faults of a seed. Each ends with its process ready again, and with writes going through. */
final class Faults {
    /** Both outlast the session after which the others take over, so the process wakes up deposed. */
    private static final Duration BROKER_PAUSE = Duration.ofSeconds(6);

    private static final Duration PROJECTOR_PAUSE = Duration.ofSeconds(9);

    private final LocalCluster cluster;
    private final Workload workload;
    private final Random random;
    private final AtomicInteger count = new AtomicInteger();
    private final long startedAt = System.nanoTime();

    Faults(LocalCluster cluster, Workload workload, long seed) {
        this.cluster = cluster;
        this.workload = workload;
        random = new Random(seed);
    }

    int count() {
        return count.get();
    }

    /** Kills the active projector, and tells how long the other took to accept writes on every partition. */
    Duration failOver() {
        String node = announce("kill -9, no restart until writes resume:", cluster.activeProjector());
        long killedAt = System.nanoTime();
        cluster.kill(node);
        long goneAt = System.nanoTime();
        Duration outage = workload.awaitWritesSince(goneAt).plusNanos(goneAt - killedAt);
        System.out.println("        writes resumed after " + outage.toMillis() + " ms");
        recover(node);
        return outage;
    }

    /** One shuffled list for each layer. The lists run side by side, so faults of different layers overlap. */
    List<List<Runnable>> lanes() {
        Supplier<String> active = cluster::activeProjector;
        return List.of(
                lane(
                        BROKERS,
                        kill(leader()),
                        kill(leader()),
                        kill(oneOf(BROKERS)),
                        pause(leader(), BROKER_PAUSE),
                        pause(leader(), BROKER_PAUSE),
                        pause(oneOf(BROKERS), briefly())),
                lane(
                        PROJECTORS,
                        kill(active),
                        wipe(active),
                        pause(active, PROJECTOR_PAUSE),
                        pause(active, PROJECTOR_PAUSE),
                        pause(oneOf(PROJECTORS), briefly())),
                lane(
                        Stream.of(INGESTS, GATEWAYS, List.of(LocalCluster.PROXY))
                                .flatMap(List::stream)
                                .toList(),
                        kill(oneOf(INGESTS)),
                        kill(oneOf(GATEWAYS)),
                        wipe(oneOf(GATEWAYS)),
                        pause(oneOf(INGESTS), briefly()),
                        pause(oneOf(GATEWAYS), briefly()),
                        pause(oneOf(GATEWAYS), PROJECTOR_PAUSE)));
    }

    private List<Runnable> lane(List<String> restarted, Runnable... others) {
        List<Runnable> lane = new ArrayList<>(List.of(others));
        restarted.forEach(node -> lane.add(() -> {
            cluster.stop(announce("restart", node));
            recover(node);
        }));
        Collections.shuffle(lane, random);
        return lane;
    }

    private Runnable kill(Supplier<String> target) {
        return () -> {
            String node = announce("kill -9", target.get());
            cluster.kill(node);
            recover(node);
        };
    }

    private Runnable wipe(Supplier<String> target) {
        return () -> {
            String node = announce("kill -9 and wipe", target.get());
            cluster.kill(node);
            cluster.wipe(node);
            recover(node);
        };
    }

    private Runnable pause(Supplier<String> target, Duration length) {
        return () -> {
            String node = announce("SIGSTOP for " + length.toMillis() + " ms", target.get());
            cluster.signal("STOP", node);
            LockSupport.parkNanos(length.toNanos());
            cluster.signal("CONT", node);
            recover(node);
        };
    }

    private void recover(String node) {
        cluster.start(node);
        if (BROKERS.contains(node)) {
            cluster.awaitReplicasInSync();
        }
        workload.awaitWritesSince(System.nanoTime());
    }

    private Supplier<String> leader() {
        int partition = random.nextInt(LocalCluster.PARTITIONS);
        return () -> cluster.leaderOf(partition);
    }

    private Supplier<String> oneOf(List<String> nodes) {
        String node = nodes.get(random.nextInt(nodes.size()));
        return () -> node;
    }

    private Duration briefly() {
        return Duration.ofMillis(random.nextInt(500, 3_500));
    }

    private String announce(String fault, String node) {
        System.out.printf(
                "%4d s  fault %d: %s %s%n",
                Duration.ofNanos(System.nanoTime() - startedAt).toSeconds(), count.incrementAndGet(), fault, node);
        return node;
    }
}
