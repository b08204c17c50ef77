package dev.tideline.bench.workloads;

import static java.util.Objects.requireNonNull;

import dev.tideline.bench.report.Result;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.workloads.Rounds.Variant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Webhooks to a receiver in this process, which fails at the first item that is missing, repeated or out of order. */
public record WebhookTable(Plan plan, Supplier<Tideline> tideline) {
    private static final int A_TENANT = 100;
    private static final int EVENTS_PER_SECOND = 100;

    public List<Workload> workloads() {
        return List.of(
                new Workload(
                        "webhook-batches",
                        "Events/s through one webhook, in batches of 200",
                        (rounds, title) -> Optional.of(batches(rounds, title))),
                new Workload(
                        "webhook-requests",
                        "Requests/s of 1,000 webhooks, in batches of 1",
                        (rounds, title) -> Optional.of(Result.atLeast(
                                1, title, rounds.repeat("/s", new Variant("1,000 webhooks", this::requests)), 5000))),
                new Workload(
                        "webhook-latency",
                        "From acknowledgement to receipt at 100 events/s, p99 in ms",
                        (rounds, title) -> Optional.of(Result.within(
                                50, title, rounds.repeat("ms", new Variant("one webhook", this::latency))))),
                new Workload(
                        "webhook-idle",
                        "Idle process with 1,000 webhooks, % of a core",
                        (rounds, title) -> Optional.of(idle(rounds, title))));
    }

    private Result batches(Rounds rounds, String title) {
        Hooks.Source backlog = new Hooks.Source(tideline.get());
        int events = plan.size(1000, 2) * 1000;
        backlog.publishBacklog(events);
        return Result.atLeast(
                1,
                title,
                rounds.repeat("/s", new Variant("a backlog of 1M", timing -> {
                    long warmAt = System.nanoTime() + timing.warmUp().toNanos();
                    while (System.nanoTime() < warmAt) {
                        var unused = drain(backlog, events);
                    }
                    return drain(backlog, events);
                })),
                100_000);
    }

    private Sample drain(Hooks.Source backlog, int events) {
        try (Loop loop = new Loop();
                Hooks hooks = new Hooks(loop, List.of(backlog), 1, 200, seq -> {})) {
            Meter meter = new Meter(loop, tideline.get().processes());
            hooks.rewind();
            loop.await("the end of the backlog", () -> hooks.items == events);
            return meter.rate(events);
        }
    }

    private Sample requests(Timing timing) {
        List<Hooks.Source> tenants = tenants();
        tenants.forEach(tenant -> tenant.publishBacklog(plan.size(5000, 1000)));
        try (Loop loop = new Loop();
                Hooks hooks = new Hooks(loop, tenants, A_TENANT, 1, seq -> {})) {
            hooks.rewind();
            return Meter.steady(loop, tideline.get().processes(), timing, () -> hooks.items);
        }
    }

    private Sample latency(Timing timing) {
        Hooks.Source hooked = new Hooks.Source(tideline.get());
        Map<Long, Long> arrivals = new HashMap<>();
        try (Loop loop = new Loop();
                Hooks hooks = new Hooks(loop, List.of(hooked), 1, 100, seq -> arrivals.put(seq, System.nanoTime()))) {
            List<Lane> writers = tideline.get()
                    .writers(loop, Paced.LANES, List.of(hooked.batch(1).bytes(Encoding.BINARY)));
            int unmeasured =
                    Paced.run(loop, writers, EVENTS_PER_SECOND, timing.warmUp()).size();
            List<Paced.Write> writes =
                    Paced.run(loop, writers, EVENTS_PER_SECOND, Paced.forPercentile(timing, EVENTS_PER_SECOND));
            loop.await("the last deliveries", () -> hooks.items == unmeasured + writes.size());
            return Sample.of(Meter.percentile(
                            99,
                            writes.stream()
                                    .mapToLong(
                                            write -> requireNonNull(arrivals.get(write.seq())) - write.answeredNanos()))
                    / 1e6);
        }
    }

    /** Long enough for every webhook's long poll to end and start again. */
    private Result idle(Rounds rounds, String title) {
        try (Loop loop = new Loop();
                Hooks hooks = new Hooks(loop, tenants(), A_TENANT, 1, seq -> {})) {
            double percent = rounds.repeat(
                    "%",
                    new Variant("1,000 webhooks", timing -> {
                        Meter meter = new Meter(loop, tideline.get().processes());
                        loop.runFor(timing.measure().multipliedBy(7));
                        return Sample.of(100 * meter.rate(1).serverCores());
                    }));
            InOrder.check("idle webhooks to send a count of items of", 0, hooks.items);
            return Result.within(3, title, percent);
        }
    }

    private List<Hooks.Source> tenants() {
        return Stream.generate(() -> new Hooks.Source(tideline.get()))
                .limit(plan.size(10, 1))
                .toList();
    }
}
