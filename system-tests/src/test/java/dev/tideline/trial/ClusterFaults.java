package dev.tideline.trial;

import static dev.tideline.trial.LocalCluster.BROKERS;
import static dev.tideline.trial.LocalCluster.GATEWAYS;
import static dev.tideline.trial.LocalCluster.INGESTS;
import static dev.tideline.trial.LocalCluster.PROJECTORS;
import static dev.tideline.trial.LocalCluster.WEBHOOKS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The faults of a seed. Each ends with its process ready again, and with writes going through. */
final class ClusterFaults {
    /** Both outlast the session after which the others take over, so the process wakes up deposed. */
    private static final Duration BROKER_PAUSE = Duration.ofSeconds(6);

    private static final Duration PROJECTOR_PAUSE = Duration.ofSeconds(9);

    private final LocalCluster cluster;
    private final Workload workload;
    private final Random random;
    private final FaultLog log = new FaultLog();

    ClusterFaults(LocalCluster cluster, Workload workload, long seed) {
        this.cluster = cluster;
        this.workload = workload;
        random = new Random(seed);
    }

    /** No projector runs for longer than operations would be kept by age, and some of them were answered and not committed. */
    void outage() {
        announce("kill -9 for " + FaultLog.LONG_OUTAGE.toSeconds() + " s:", "both projectors");
        workload.awaitAnAnswer(0);
        PROJECTORS.forEach(node -> cluster.signal("KILL", node));
        PROJECTORS.forEach(cluster::stop);
        FaultLog.last(FaultLog.LONG_OUTAGE);
        cluster.start(PROJECTORS.toArray(String[]::new));
        workload.awaitWritesSince(System.nanoTime());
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

    /** Kills the busier webhook service, and tells how long the other took to call every receiver. */
    Duration failWebhooksOver() {
        String node = announce("kill -9, no restart until deliveries resume:", cluster.activeWebhookService());
        long killedAt = System.nanoTime();
        cluster.kill(node);
        workload.awaitDeliveriesSince(System.nanoTime());
        Duration outage = Duration.ofNanos(System.nanoTime() - killedAt);
        System.out.println("        deliveries resumed after " + outage.toMillis() + " ms");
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
                        pause(oneOf(BROKERS), briefly()),
                        cut(leader(), BROKERS, BROKER_PAUSE),
                        cut(leader(), PROJECTORS, briefly()),
                        cut(leader(), INGESTS, briefly()),
                        stepClock(leader())),
                lane(
                        PROJECTORS,
                        kill(active),
                        wipe(active),
                        pause(active, PROJECTOR_PAUSE),
                        pause(active, PROJECTOR_PAUSE),
                        pause(oneOf(PROJECTORS), briefly()),
                        cut(active, BROKERS, PROJECTOR_PAUSE),
                        cut(active, BROKERS, briefly()),
                        cut(active, GATEWAYS, briefly()),
                        stepClock(active)),
                lane(
                        Stream.of(INGESTS, GATEWAYS, List.of(LocalCluster.PROXY))
                                .flatMap(List::stream)
                                .toList(),
                        kill(oneOf(INGESTS)),
                        kill(oneOf(GATEWAYS)),
                        wipe(oneOf(GATEWAYS)),
                        pause(oneOf(INGESTS), briefly()),
                        pause(oneOf(GATEWAYS), briefly()),
                        pause(oneOf(GATEWAYS), PROJECTOR_PAUSE),
                        cut(oneOf(GATEWAYS), BROKERS, PROJECTOR_PAUSE),
                        cut(oneOf(GATEWAYS), PROJECTORS, briefly()),
                        cut(oneOf(INGESTS), BROKERS, BROKER_PAUSE),
                        stepClock(oneOf(GATEWAYS))),
                lane(
                        WEBHOOKS,
                        kill(cluster::activeWebhookService),
                        pause(cluster::activeWebhookService, PROJECTOR_PAUSE),
                        pause(oneOf(WEBHOOKS), briefly()),
                        cut(cluster::activeWebhookService, BROKERS, PROJECTOR_PAUSE),
                        cut(oneOf(WEBHOOKS), GATEWAYS, briefly()),
                        cut(oneOf(WEBHOOKS), INGESTS, BROKER_PAUSE),
                        stepClock(oneOf(WEBHOOKS))));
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
            String node = announce("kill -9 just after an answer:", target.get());
            workload.awaitAnAnswer(0);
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
            FaultLog.last(length);
            cluster.signal("CONT", node);
            recover(node);
        };
    }

    /** The clients still reach both sides. */
    private Runnable cut(Supplier<String> target, List<String> from, Duration length) {
        return () -> {
            String node = target.get();
            List<String> others =
                    from.stream().filter(other -> !other.equals(node)).toList();
            announce("cut off from " + others + " for " + length.toMillis() + " ms:", node);
            cluster.network.cut(List.of(node), others);
            FaultLog.last(length);
            cluster.network.mend(List.of(node), others);
            recover(node);
        };
    }

    /** By seconds, as Kafka's own timers stand still for as long as a clock is set back. */
    private Runnable stepClock(Supplier<String> target) {
        Duration ahead = Duration.ofSeconds(random.nextInt(-10, 10));
        return () -> {
            String node = announce("set the clock " + ahead.toSeconds() + " s ahead:", target.get());
            cluster.clockOf(node).set(ahead);
            FaultLog.last(Duration.ofSeconds(2));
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
        log.announce(fault + " " + node);
        return node;
    }
}
