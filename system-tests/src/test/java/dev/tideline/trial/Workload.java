package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.Query;
import dev.tideline.kafka.Topics;
import dev.tideline.trial.History.Counts;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.Room;
import dev.tideline.trial.History.Way;
import dev.tideline.trial.History.Write;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** Writers, subscribers, feed readers, webhooks, snapshot takers and a direct consumer, on tenants that cover every partition. */
final class Workload implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final List<Tenant> tenants = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private final List<CompletableFuture<Void>> followers = new ArrayList<>();
    private final Map<Receiver, Tenant> receivers = new HashMap<>();
    private final Duration pace;
    private final DirectConsumer direct;
    private final long startedAt = System.nanoTime();
    private final Random seeds;
    private volatile boolean writing = true;
    private volatile boolean settled;

    /** {@code pace} is each writer's mean pause between two calls. */
    Workload(Site site, long seed, Duration pace) {
        this.pace = pace;
        seeds = new Random(seed);
        for (int number = 0; number < Math.max(2, site.partitions()); number++) {
            tenants.add(new Tenant(tenantOn(number % site.partitions(), site), site, seeds.nextLong()));
        }
        for (Tenant tenant : tenants) {
            for (String member : List.of(History.INSIDER, History.GUEST)) {
                receivers.put(new Receiver(tenant, member, site.receiverHost(), new Random(seeds.nextLong())), tenant);
            }
        }
        direct = new DirectConsumer(site, tenants);
        tenants.forEach(this::startClients);
    }

    List<Tenant> tenants() {
        return tenants;
    }

    int failedWrites(ErrorCode code) {
        return sum(tenant -> tenant.failedWrites.getOrDefault(code, 0));
    }

    /** Waits until each tenant has had a write acknowledged that was sent after the time, and tells how long that took. */
    Duration awaitWritesSince(long time) {
        long last = time;
        for (Tenant tenant : tenants) {
            last = Math.max(
                    last,
                    await("a write to " + tenant.id)
                            .atMost(PATIENCE)
                            .until(() -> firstAcknowledgement(tenant, time), OptionalLong::isPresent)
                            .getAsLong());
        }
        return Duration.ofNanos(last - time);
    }

    /** Returns on the heels of the next acknowledgement on a partition, so before that write's commit. */
    void awaitAnAnswer(int partition) {
        Queue<Write> writes = tenants.get(partition).history.writes();
        int before = writes.size();
        await("an answer")
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> writes.size() > before);
    }

    void awaitReadsSince(long time) {
        await("a read of each tenant")
                .atMost(PATIENCE)
                .until(() -> tenants.stream()
                        .allMatch(tenant -> tenant.history.looks().stream().anyMatch(look -> look.askedAt() > time)));
    }

    void awaitDeliveriesSince(long time) {
        await("a delivery to each receiver")
                .atMost(PATIENCE)
                .until(() -> receivers.keySet().stream().allMatch(receiver -> receiver.lastArrival() > time));
    }

    /** Lets the writes under way finish and the followers reach the end, then checks all that was recorded. */
    void finishAndCheck() {
        writing = false;
        awaitAll("the writers", writers);
        settled = true;
        long busiestSecond = tenants.stream()
                .flatMap(tenant -> tenant.history.writes().stream())
                .collect(Collectors.groupingBy(
                        write -> TimeUnit.NANOSECONDS.toSeconds(write.acknowledgedAt() - startedAt),
                        Collectors.counting()))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .max()
                .orElse(0);
        long seconds = Math.max(1, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt));
        // These start afresh, so that a loss shows even where the others had read the event before it was lost.
        tenants.forEach(this::follow);
        awaitAll("the followers", followers);
        receivers.forEach((receiver, tenant) -> {
            await("a webhook of " + tenant.id)
                    .atMost(PATIENCE)
                    .until(() -> !receiver.isBehind(tenant.history.lastSeq()));
            receiver.finish();
        });
        try {
            await().atMost(PATIENCE).until(direct::hasAll);
        } catch (ConditionTimeoutException e) {
            System.out.println("The direct consumer lacks records, which the checker names");
        }
        System.out.printf(
                "In %d s, at up to %d a second: %d operations, %d failed attempts, %d events delivered, %d reads of the head%n",
                seconds,
                busiestSecond,
                sum(tenant -> tenant.history.writes().size()),
                Stream.of(ErrorCode.values()).mapToInt(this::failedWrites).sum(),
                sum(tenant -> tenant.history.readings().stream()
                        .mapToInt(reading -> reading.items().size())
                        .sum()),
                sum(tenant -> tenant.history.looks().size()));
        System.out.printf(
                "Receivers were sent %d items, and took %d of them again%n",
                sum(tenant -> tenant.history.sightings().stream()
                        .mapToInt(reading -> reading.items().size())
                        .sum()),
                receivers.keySet().stream().mapToInt(Receiver::repeats).sum());
        tenants.forEach(
                tenant -> assertThat(Checker.check(tenant.history).stream().limit(20))
                        .as(tenant.id)
                        .isEmpty());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        direct.close();
        receivers.keySet().forEach(Receiver::close);
    }

    private void startClients(Tenant tenant) {
        Semaphore acknowledged = new Semaphore(0);
        for (String member : History.MEMBERS) {
            Writer writer = new Writer(tenant, member, new Random(seeds.nextLong()));
            writers.add(repeat(tenant, pace, () -> writing, () -> {
                        writer.writeOne();
                        acknowledged.release();
                    })
                    .thenRun(writer::finish));
        }
        follow(tenant);
        Random random = new Random(seeds.nextLong());
        // A read is likeliest to be stale on the heels of an acknowledgement.
        followers.add(repeat(tenant, readingPace(), () -> !settled, () -> {
            acknowledged.drainPermits();
            await().atMost(PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> acknowledged.tryAcquire(1, TimeUnit.SECONDS) || settled);
            takeSnapshot(tenant, History.MEMBERS.get(random.nextInt(History.MEMBERS.size())));
        }));
    }

    private void follow(Tenant tenant) {
        follow(tenant, History.INSIDER, Way.STREAM);
        follow(tenant, History.GUEST, Way.STREAM);
        follow(tenant, History.AUDITOR, Way.FEED);
        follow(tenant, History.GUEST, Way.FEED);
    }

    private void follow(Tenant tenant, String member, Way way) {
        Duration pause = settled ? Duration.ZERO : readingPace();
        Follower follower = new Follower(tenant, member, way, settled, new Random(seeds.nextLong()));
        followers.add(
                repeat(tenant, pause, () -> !settled || follower.isBehind(tenant.history.lastSeq()), follower::readOn)
                        .thenRun(() -> tenant.history.readings().add(follower.reading())));
    }

    /** Readers must leave the writers most of the machine. */
    private Duration readingPace() {
        return Collections.max(List.of(pace, Duration.ofMillis(100)));
    }

    private CompletableFuture<Void> repeat(Tenant tenant, Duration pause, BooleanSupplier going, Runnable step) {
        Random random = new Random(seeds.nextLong());
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        while (going.getAsBoolean() && !threads.isShutdown()) {
                            step.run();
                            LockSupport.parkNanos(random.nextLong(2 * pause.toNanos() + 1));
                        }
                    } catch (RuntimeException e) {
                        tenant.history.refusals().add(e.toString());
                    }
                },
                threads);
    }

    private static void takeSnapshot(Tenant tenant, String member) {
        tenant.history.looks().add(tenant.read(member, client -> {
            long askedAt = System.nanoTime();
            GetStateResponse state = client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance());
            Map<Room, Counts> counts = new EnumMap<>(Room.class);
            tenant.channels.forEach((room, channel) -> state.getReadStatesList().stream()
                    .filter(read -> read.getChannelId().equals(channel))
                    .forEach(read -> counts.put(room, new Counts(read.getUnreadCount(), read.getMentionCount()))));
            return new Look(member, askedAt, state.getSeq(), counts);
        }));
    }

    private static OptionalLong firstAcknowledgement(Tenant tenant, long sentAfter) {
        assertThat(tenant.history.refusals()).isEmpty();
        return tenant.history.writes().stream()
                .filter(write -> write.sentAt() > sentAfter)
                .mapToLong(Write::acknowledgedAt)
                .min();
    }

    private static void awaitAll(String who, List<CompletableFuture<Void>> clients) {
        await(who).atMost(PATIENCE).until(() -> clients.stream().allMatch(CompletableFuture::isDone));
    }

    private String tenantOn(int partition, Site site) {
        return Stream.generate(() -> "trial-" + seeds.nextInt(1_000_000))
                .filter(id -> Topics.partitionOf(id, site.partitions()) == partition)
                .findFirst()
                .orElseThrow();
    }

    private int sum(ToIntFunction<Tenant> count) {
        return tenants.stream().mapToInt(count).sum();
    }
}
