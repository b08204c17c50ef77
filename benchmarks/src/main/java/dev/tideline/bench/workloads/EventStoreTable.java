package dev.tideline.bench.workloads;

import static dev.tideline.bench.workloads.Contender.MESSAGE_DB;
import static dev.tideline.bench.workloads.Contender.NATS;
import static dev.tideline.bench.workloads.Contender.TABLE;
import static dev.tideline.bench.workloads.Contender.TIDELINE;
import static dev.tideline.bench.workloads.Contender.TIDELINE_JSON;

import dev.tideline.bench.report.Result;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.EventLog;
import dev.tideline.bench.systems.Nats;
import dev.tideline.bench.systems.Postgres;
import dev.tideline.bench.systems.Streams;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.systems.TidelineStreams;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.workloads.Rounds.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** Tideline as an event store, beside Message DB, a plain PostgreSQL table and JetStream. */
public final class EventStoreTable {
    static final int READERS = 16;
    private static final int SCAN_PAGE = 1000;
    private static final Map<String, Postgres.Schema> SCHEMAS =
            new TreeMap<>(Map.of(MESSAGE_DB, Postgres.Schema.MESSAGE_DB, TABLE, Postgres.Schema.TABLE));

    private final List<String> systems;
    private final Supplier<Tideline> tideline;
    private final Supplier<Nats> nats;
    private final Supplier<Postgres> postgres;
    private final Supplier<TidelineStreams> filled;
    private final int objects;

    public EventStoreTable(
            Plan plan,
            List<String> systems,
            Supplier<Tideline> tideline,
            Supplier<Nats> nats,
            Supplier<Postgres> postgres) {

        this.systems = systems;
        this.tideline = tideline;
        this.nats = nats;
        this.postgres = postgres;
        objects = plan.size(500, 1) * 10;
        filled = SingletonSupplier.of(() -> {
            TidelineStreams streams = new TidelineStreams(tideline.get());
            streams.fill(objects);
            return streams;
        });
    }

    public List<Workload> workloads() {
        return List.of(
                new Workload(
                        "appends",
                        "Conditional appends/s, each system at its best concurrency",
                        (rounds, title) -> verdict(
                                1.5, title, appends(rounds, List.of(256, 1024), List.of(16, 64, 256)), MESSAGE_DB)),
                new Workload("lone-appends", "Conditional appends/s from one writer", (rounds, title) -> {
                    var unused = appends(rounds, List.of(1), List.of(1));
                    return Optional.empty();
                }),
                new Workload(
                        "object-reads",
                        "Reads/s of one object's 100 events, of 500,000",
                        (rounds, title) -> verdict(2, title, objectReads(rounds), MESSAGE_DB)),
                new Workload(
                        "history-scan",
                        "Every appended event in order, events/s",
                        (rounds, title) -> verdict(1, title, scan(rounds), NATS)));
    }

    static Sample appends(Streams streams, int writers, Timing timing) {
        try (Loop loop = new Loop()) {
            return Meter.saturated(loop, streams.server(), timing, streams.conditionalWriters(loop, writers));
        }
    }

    static Sample reads(Streams streams, int readers, Function<Loop, Lane> reader, Timing timing) {
        try (Loop loop = new Loop()) {
            return Meter.saturated(
                    loop,
                    streams.server(),
                    timing,
                    Stream.generate(() -> reader.apply(loop)).limit(readers).toList());
        }
    }

    private Map<String, Double> appends(Rounds rounds, List<Integer> inFlight, List<Integer> connections) {
        List<Variant> variants = new ArrayList<>();
        inFlight.forEach(writers -> variants.add(new Variant(
                TIDELINE + ", " + writers, timing -> appends(new TidelineStreams(tideline.get()), writers, timing))));
        SCHEMAS.forEach((name, schema) -> connections.forEach(writers -> variants.add(new Variant(
                name + ", " + writers,
                timing -> Sample.of(postgres.get().appends(schema, writers, timing.measure()))))));
        int most = Collections.max(inFlight);
        variants.add(new Variant(NATS + ", " + most, timing -> {
            try (Streams streams = nats.get().streams(true)) {
                return appends(streams, most, timing);
            }
        }));
        return measure(rounds, variants);
    }

    private Map<String, Double> objectReads(Rounds rounds) {
        List<Variant> variants = new ArrayList<>(ours((asMember, encoding) -> timing ->
                reads(filled.get(), READERS, loop -> filled.get().objectReader(loop, asMember, encoding), timing)));
        SCHEMAS.forEach((name, schema) -> {
            if (systems.contains(name)) {
                postgres.get().fill(schema, objects, Streams.EVENTS_AN_OBJECT);
                variants.add(new Variant(name, timing -> {
                    var unused = postgres.get().reads(schema, objects, READERS, timing.warmUp());
                    return Sample.of(postgres.get().reads(schema, objects, READERS, timing.measure()));
                }));
            }
        });
        try (Streams subjects = systems.contains(NATS) ? nats.get().streams(false) : null) {
            if (subjects != null) {
                subjects.fill(objects);
                variants.add(new Variant(NATS, timing -> reads(subjects, READERS, subjects::objectReader, timing)));
            }
            return measure(rounds, variants);
        }
    }

    private Map<String, Double> scan(Rounds rounds) {
        List<Variant> variants = new ArrayList<>(ours((asMember, encoding) -> timing -> {
            Sample pages = reads(filled.get(), 1, loop -> filled.get().scanner(loop, asMember, encoding), timing);
            return new Sample(
                    pages.value() * SCAN_PAGE,
                    pages.perCpuSecond() * SCAN_PAGE,
                    pages.serverCores(),
                    pages.clientCores(),
                    pages.bytesEach() / SCAN_PAGE);
        }));
        try (EventLog log = systems.contains(NATS) ? nats.get().log() : null) {
            if (log != null) {
                History stored = History.fill(log, objects * Streams.EVENTS_AN_OBJECT);
                variants.add(new Variant(NATS, timing -> stored.replay(Encoding.BINARY, timing)));
            }
            return measure(rounds, variants);
        }
    }

    private static List<Variant> ours(BiFunction<Boolean, Encoding, Function<Timing, Sample>> trial) {
        return List.of(
                new Variant(TIDELINE, trial.apply(false, Encoding.BINARY)),
                new Variant(TIDELINE + ", a member", trial.apply(true, Encoding.BINARY)),
                new Variant(TIDELINE_JSON, trial.apply(false, Encoding.JSON)));
    }

    /** The best median of each system that takes part. */
    private Map<String, Double> measure(Rounds rounds, List<Variant> variants) {
        return rounds
                .interleave(
                        "/s",
                        variants.stream()
                                .filter(variant -> systems.contains(systemOf(variant.name())))
                                .toList())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(median -> systemOf(median.getKey()), Map.Entry::getValue, Math::max));
    }

    private static String systemOf(String variant) {
        return variant.replaceFirst(",.*", "");
    }

    private static Optional<Result> verdict(double times, String title, Map<String, Double> best, String peer) {
        Double ours = best.get(TIDELINE);
        Double theirs = best.get(peer);
        return ours == null || theirs == null
                ? Optional.empty()
                : Optional.of(Result.atLeast(times, title, ours, theirs));
    }
}
