package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Result;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.EventLog;
import dev.tideline.bench.systems.Processes;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.systems.TidelineStreams;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.workloads.LargeLog.View;
import dev.tideline.bench.workloads.Rounds.Variant;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** The second table: how cost grows with size. A row with several comparisons is judged by its worst. */
public final class GrowthTable {
    private record Growth(double small, double large) {}

    private final Plan plan;
    private final Supplier<Tideline> tideline;
    private final Supplier<LargeLog> largeLog;
    private final Supplier<Crowd> largeCrowd;
    private final Supplier<TidelineStreams> largeHistory;

    public GrowthTable(Plan plan, Supplier<Tideline> tideline) {
        this.plan = plan;
        this.tideline = tideline;
        largeLog = SingletonSupplier.of(() -> new LargeLog(tideline.get()));
        largeHistory = SingletonSupplier.of(() -> new TidelineStreams(tideline.get()));
        largeCrowd = SingletonSupplier.of(() -> crowd(plan.size(100_000, 100)));
    }

    /** Memory comes first, while the server holds nothing else, and idling last, when it holds everything. */
    public List<Workload> workloads() {
        return List.of(
                row("memory", "Memory in MiB: 10M events stored against 1M", this::memory),
                row("page-size", "Feed page, us an item: a log of 10M events against 100,000", this::pageSize),
                row("sparse", "Feed page or replay, us an item: 1 in 10,000 visible against all", this::sparse),
                row("members", "SendMessage, us: 100,000 members against 10", this::members),
                row("sight", "Mode switch or role change, s: 100,000 members x 200 channels", this::sight),
                row("wide-sight", "Mode switch or role change, s: 50 members x 10,000 channels", this::wideSight),
                row("unread", "GetState or MarkRead, us: 1,000,000 unread against 100", this::unread),
                row("tenants", "Publish, us: 10,000 tenants against 1", this::tenants),
                row("quiet", "A quiet tenant's p99, ms: beside a flood against alone", this::quiet),
                row("storm", "Reconnect storm, s: 10,000 clients, 100 events behind", this::storm),
                row("stream-memory", "KiB an idle stream: 10,000 members who see 2,000 channels", this::streamMemory),
                row(
                        "worst-write",
                        "A quiet tenant's worst write, ms: beside operations at their limits",
                        this::worstWrite),
                row("idle-cpu", "Idle process, % of a core", this::idle));
    }

    /** They have a server of their own, so that its memory is theirs. */
    public List<Workload> historyWorkloads() {
        return List.of(
                row("history-memory", "Memory in MiB: 10M events appended against 1M", this::historyMemory),
                row(
                        "history-size",
                        "Conditional Append or one object's events, us: a history of 10M events against 100,000",
                        this::historySize));
    }

    private Result historyMemory(Rounds rounds, String title) {
        Processes server = tideline.get().processes();
        server.requireKnown();
        var unused = history(1_000_000);
        double small =
                rounds.add("1M events", "MiB", List.of(Sample.of(server.memory().bytes() / 1048576.0)));
        unused = history(10_000_000);
        double large = rounds.add(
                "10M events", "MiB", List.of(Sample.of(server.memory().bytes() / 1048576.0)));
        return Result.atMost(1.25, title, large, small);
    }

    private Result historySize(Rounds rounds, String title) {
        TidelineStreams large = history(10_000_000);
        TidelineStreams small = new TidelineStreams(tideline.get());
        small.fill(plan.size(100, 1) * 10);
        Stream<Growth> reads = compare(
                rounds,
                "us",
                new Variant(
                        "read, 100,000 events",
                        timing -> EventStoreTable.reads(small, EventStoreTable.READERS, small::objectReader, timing)
                                .asMicroseconds()),
                new Variant(
                        "read, 10M events",
                        timing -> EventStoreTable.reads(large, EventStoreTable.READERS, large::objectReader, timing)
                                .asMicroseconds()));
        Stream<Growth> appends = compare(
                rounds,
                "us",
                new Variant(
                        "Append, 100,000 events",
                        timing -> EventStoreTable.appends(small, 256, timing.halved())
                                .asMicroseconds()),
                new Variant(
                        "Append, 10M events",
                        timing -> EventStoreTable.appends(large, 256, timing.halved())
                                .asMicroseconds()));
        return worst(2, title, Stream.concat(reads, appends));
    }

    private TidelineStreams history(int events) {
        TidelineStreams streams = largeHistory.get();
        int more = plan.size(events / 1000, 1) * 10 - streams.objects();
        if (more > 0) {
            streams.fill(more);
        }
        return streams;
    }

    private Result memory(Rounds rounds, String title) {
        Processes server = tideline.get().processes();
        server.requireKnown();
        largeLog.get().fillTo(plan.size(1_000_000, 10_000));
        double small =
                rounds.add("1M events", "MiB", List.of(Sample.of(server.memory().bytes() / 1048576.0)));
        fullLog();
        double large = rounds.add(
                "10M events", "MiB", List.of(Sample.of(server.memory().bytes() / 1048576.0)));
        return Result.atMost(1.25, title, large, small);
    }

    private Result pageSize(Rounds rounds, String title) {
        LargeLog large = fullLog();
        LargeLog small = new LargeLog(tideline.get()).fillTo(plan.size(100_000, 1_000));
        return worst(
                2,
                title,
                compare(
                        rounds,
                        "us",
                        new Variant("100,000 events", timing -> small.pages(View.ALL, timing.halved())),
                        new Variant("10M events", timing -> large.pages(View.ALL, timing.halved()))));
    }

    private Result sparse(Rounds rounds, String title) {
        LargeLog log = fullLog();
        return worst(
                3, title, Stream.concat(byView(rounds, "page", log::pages), byView(rounds, "replay", log::replay)));
    }

    private Result members(Rounds rounds, String title) {
        Crowd small = crowd(10);
        Crowd large = largeCrowd.get();
        return worst(
                1.2,
                title,
                compare(
                        rounds,
                        "us",
                        new Variant("10 members", timing -> small.send(timing.halved())),
                        new Variant("100,000 members", timing -> large.send(timing.halved()))));
    }

    private Result sight(Rounds rounds, String title) {
        return sight(rounds, title, largeCrowd.get());
    }

    private Result wideSight(Rounds rounds, String title) {
        return sight(rounds, title, new Crowd(tideline.get(), 50, plan.size(10_000, 100), plan.rounds()));
    }

    private static Result sight(Rounds rounds, String title, Crowd crowd) {
        Map<String, Double> seconds = rounds.interleave(
                "s",
                List.of(
                        new Variant("SetChannelMode", timing -> crowd.switchMode()),
                        new Variant("DeleteRole", timing -> crowd.deleteRole())));
        return Result.within(2, title, Collections.max(seconds.values()));
    }

    private Result unread(Rounds rounds, String title) {
        Backlog small = new Backlog(tideline.get(), 100, plan.rounds());
        Backlog large = new Backlog(tideline.get(), plan.size(1_000_000, 1_000), plan.rounds());
        Stream<Growth> getState = compare(
                rounds,
                "us",
                new Variant("GetState, 100 unread", timing -> small.getState(timing.halved())),
                new Variant("GetState, 1,000,000 unread", timing -> large.getState(timing.halved())));
        Stream<Growth> markRead = compare(
                rounds,
                "us",
                new Variant("MarkRead, 100 unread", timing -> small.markRead()),
                new Variant("MarkRead, 1,000,000 unread", timing -> large.markRead()));
        return worst(2, title, Stream.concat(getState, markRead));
    }

    private Result tenants(Rounds rounds, String title) {
        Publishers one = new Publishers(tideline.get(), 1, 1);
        Publishers many = new Publishers(tideline.get(), plan.size(10_000, 100), 1);
        return worst(
                2,
                title,
                compare(
                        rounds,
                        "us",
                        new Variant("1 tenant", timing -> one.busy(timing.halved())),
                        new Variant("10,000 tenants", timing -> many.busy(timing.halved()))));
    }

    private Result quiet(Rounds rounds, String title) {
        // Several, so that some share a partition with the flood.
        Publishers quiet = new Publishers(tideline.get(), 16, 1);
        Publishers loud = new Publishers(tideline.get(), 1, Writes.BATCH_EVENTS);
        return worst(
                5,
                title,
                compare(
                        rounds,
                        "ms",
                        new Variant("alone", timing -> quiet.quiet(loud, 0, timing)),
                        new Variant("beside a flood", timing -> quiet.quiet(loud, Writes.BATCH_LANES, timing))));
    }

    private Result storm(Rounds rounds, String title) {
        int clients = plan.size(10_000, 100);
        try (EventLog log = tideline.get().channel(clients)) {
            long head = Subscribers.fallBehind(log);
            return Result.within(
                    10,
                    title,
                    rounds.repeat("s", new Variant("all caught up", timing -> Subscribers.storm(log, clients, head))));
        }
    }

    private Result streamMemory(Rounds rounds, String title) {
        int members = plan.size(10_000, 100);
        return Result.within(
                15,
                title,
                rounds.repeat(
                        "KiB",
                        new Variant(
                                "2,000 channels",
                                timing -> Subscribers.memory(
                                        tideline.get().channel(members, 2000), Encoding.BINARY, members))));
    }

    /** Each case runs once, as most destroy what took long to build. */
    private Result worstWrite(Rounds rounds, String title) {
        double worstMs = 0;
        for (HeavyCase heavy : new HeavyCases(tideline.get(), plan).all()) {
            if (plan.calls().matcher(heavy.name()).find()) {
                Runnable operation = heavy.prepare().get();
                tideline.get().processes().settle();
                double ms = Neighbours.worstWriteMs(tideline.get(), operation, plan.measure());
                worstMs = Math.max(worstMs, rounds.add(heavy.name(), "ms", List.of(Sample.of(ms))));
            }
        }
        return Result.within(500, title, worstMs);
    }

    private Result idle(Rounds rounds, String title) {
        Processes server = tideline.get().processes();
        server.requireKnown();
        return Result.within(
                3,
                title,
                rounds.repeat(
                        "%",
                        new Variant("no clients", timing -> {
                            try (Loop loop = new Loop()) {
                                loop.runFor(timing.warmUp());
                                Meter meter = new Meter(loop, server);
                                loop.runFor(timing.measure().plus(Duration.ofSeconds(1)));
                                return Sample.of(100 * meter.rate(1).serverCores());
                            }
                        })));
    }

    private LargeLog fullLog() {
        return largeLog.get().fillTo(plan.size(10_000_000, 100_000));
    }

    private Crowd crowd(int members) {
        return new Crowd(tideline.get(), members, 200, plan.rounds());
    }

    private static Workload row(String name, String heading, BiFunction<Rounds, String, Result> method) {
        return new Workload(name, heading, (rounds, title) -> Optional.of(method.apply(rounds, title)));
    }

    private static Stream<Growth> byView(Rounds rounds, String read, BiFunction<View, Timing, Sample> trial) {
        return compare(
                rounds,
                "us",
                new Variant(read + ", all", timing -> trial.apply(View.ALL, timing.halved())),
                new Variant(read + ", by scope", timing -> trial.apply(View.BY_SCOPE, timing.halved())),
                new Variant(read + ", by type", timing -> trial.apply(View.BY_TYPE, timing.halved())));
    }

    /** Compares each variant with the first. */
    private static Stream<Growth> compare(Rounds rounds, String unit, Variant... variants) {
        List<Double> medians =
                List.copyOf(rounds.interleave(unit, List.of(variants)).values());
        return medians.stream().skip(1).map(large -> new Growth(medians.get(0), large));
    }

    private static Result worst(double times, String title, Stream<Growth> growths) {
        Growth worst = growths.max(Comparator.comparingDouble(growth -> growth.large() / growth.small()))
                .orElseThrow();
        return Result.atMost(times, title, worst.large(), worst.small());
    }
}
