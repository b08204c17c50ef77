package dev.tideline.bench.workloads;

import static dev.tideline.bench.workloads.Contender.NATS;
import static dev.tideline.bench.workloads.Contender.REDIS;
import static dev.tideline.bench.workloads.Contender.TIDELINE;

import dev.tideline.bench.report.Result;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Broker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The first table: Tideline beside its peers. */
public final class PeerTable implements AutoCloseable {
    /** A third of what the first release took. */
    private static final int LONE_WRITE_MS = 2;

    private record Medians(double ours, double json, double nats, double redis) {}

    private final Plan plan;
    private final Supplier<List<Contender>> contenders;
    private final Map<Broker, History> histories = new HashMap<>();

    public PeerTable(Plan plan, Supplier<List<Contender>> contenders) {
        this.plan = plan;
        this.contenders = contenders;
    }

    public List<Workload> workloads() {
        int subscribers = plan.size(1_000, 10);
        BiFunction<String, Medians, Optional<Result>> twiceNats =
                (title, of) -> Optional.of(Result.atLeast(2, title, of.ours(), of.nats()));
        return List.of(
                row(
                        "fanout",
                        "Fan-out to 1,000 subscribers, deliveries/s",
                        "/s",
                        (contender, timing) -> Subscribers.fanOut(contender, subscribers, timing),
                        (title, of) ->
                                Optional.of(Result.atLeast(2.5, title, of.ours(), Math.max(of.nats(), of.redis())))),
                row(
                        "latency",
                        "Send to receive, p99 in ms (lower is better)",
                        "ms",
                        (contender, timing) -> Subscribers.latency(contender, subscribers, timing),
                        (title, of) -> Optional.of(Result.below(title, of.ours(), Math.min(of.nats(), of.redis())))),
                row(
                        "lone",
                        "A lone fsynced write, median in ms (lower is better)",
                        "ms",
                        Writes::lone,
                        (title, of) -> Optional.of(
                                Result.within(LONE_WRITE_MS, title, of.ours(), Math.min(of.nats(), of.redis())))),
                row(
                        "single",
                        "Fsynced single events/s, 1,024 in flight",
                        "/s",
                        (contender, timing) -> Writes.fsynced(contender, 1024, 1, timing),
                        (title, of) -> Optional.of(Result.atLeast(5, title, of.ours(), of.nats()))),
                row(
                        "single-64",
                        "Fsynced single events/s, 64 in flight",
                        "/s",
                        (contender, timing) -> Writes.fsynced(contender, 64, 1, timing),
                        twiceNats),
                row(
                        "batch",
                        "Fsynced events/s, batches of 500",
                        "/s",
                        (contender, timing) ->
                                Writes.fsynced(contender, Writes.BATCH_LANES, Writes.BATCH_EVENTS, timing),
                        twiceNats),
                row(
                        "replay",
                        "Replay of 1M events to one reader, events/s",
                        "/s",
                        (contender, timing) -> history(contender).replay(contender.encoding(), timing),
                        (title, of) ->
                                Optional.of(Result.atLeast(2, title, Math.min(of.ours(), of.json()), of.nats()))),
                row(
                        "pages",
                        "Pages of 200 a second, 16 readers",
                        "/s",
                        (contender, timing) -> history(contender).pages(timing),
                        (title, of) -> Optional.of(Result.atLeast(3, title, of.ours(), of.nats()))),
                row(
                        "idle-memory",
                        "KiB an idle subscriber, at 10,000 (lower is better)",
                        "KiB",
                        (contender, timing) -> Subscribers.memory(contender, 10 * subscribers),
                        (title, of) ->
                                Optional.of(Result.within(15, title, of.ours(), Math.min(of.nats(), of.redis())))));
    }

    @Override
    public void close() {
        histories.values().forEach(history -> history.log().close());
        histories.clear();
    }

    private Workload row(
            String name,
            String heading,
            String unit,
            BiFunction<Contender, Timing, Sample> trial,
            BiFunction<String, Medians, Optional<Result>> verdict) {
        return new Workload(name, heading, (rounds, title) -> {
            List<Rounds.Variant> variants = contenders.get().stream()
                    // The feed has one encoding.
                    .filter(contender ->
                            !(name.equals("pages") && contender.name().equals(Contender.TIDELINE_JSON)))
                    .map(contender -> new Rounds.Variant(contender.name(), timing -> trial.apply(contender, timing)))
                    .toList();
            Map<String, Double> medians = rounds.interleave(unit, variants);
            Double ours = medians.get(TIDELINE);
            Double nats = medians.get(NATS);
            Double redis = medians.get(REDIS);
            return ours == null || nats == null || redis == null
                    ? Optional.empty()
                    : verdict.apply(
                            title, new Medians(ours, medians.getOrDefault(Contender.TIDELINE_JSON, ours), nats, redis));
        });
    }

    private History history(Contender contender) {
        return histories.computeIfAbsent(
                contender.broker(), broker -> History.fill(broker.log(), plan.size(1_000_000, 1_000)));
    }
}
