package dev.tideline.bench;

import dev.tideline.bench.report.Report;
import dev.tideline.bench.report.Result;
import dev.tideline.bench.report.Table;
import dev.tideline.bench.systems.Nats;
import dev.tideline.bench.workloads.CallTable;
import dev.tideline.bench.workloads.ClientTable;
import dev.tideline.bench.workloads.EventStoreTable;
import dev.tideline.bench.workloads.GrowthTable;
import dev.tideline.bench.workloads.PeerTable;
import dev.tideline.bench.workloads.Plan;
import dev.tideline.bench.workloads.Rounds;
import dev.tideline.bench.workloads.WebhookTable;
import dev.tideline.bench.workloads.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs the chosen workloads. It exits with 1 if one failed or a delivery was wrong, but not for a missed target. */
@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description = "Measures Tideline beside NATS JetStream, Redis Streams and PostgreSQL.")
public final class Benchmarks implements Callable<Integer> {
    /** A partial group's figures are printed, but do not replace those in the files. */
    private record Group(String name, Deployments deployments, List<Workload> workloads, boolean whole) {}

    @Mixin
    private final Options options = new Options();

    private final List<Result> results = new ArrayList<>();
    private boolean failed;

    public static void main(String[] args) {
        CommandLine commandLine = new CommandLine(new Benchmarks())
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    System.err.println(e.getMessage());
                    return 2;
                });
        System.exit(commandLine.execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Plan plan = options.plan();
        Options.requireKnown("--systems", options.systems, Deployments.SYSTEMS);
        Path root = Path.of(System.getProperty("tideline.root"));
        Path work = Files.createDirectories(
                root.resolve(plan.scale() == 1 ? "benchmarks/target" : "benchmarks/target/scaled"));

        Deployments beside = new Deployments(options, root, work);
        Deployments growing = new Deployments(options, root, work);
        Deployments alone = new Deployments(options, root, work);
        PeerTable peerTable = new PeerTable(plan, beside::contenders);
        Group peers =
                new Group("peers", beside, peerTable.workloads(), options.systems.containsAll(Deployments.SYSTEMS));
        Deployments storing = new Deployments(options, root, work);
        Group store = new Group(
                "store",
                storing,
                new EventStoreTable(plan, options.systems, storing::tideline, () -> new Nats(work), storing::postgres)
                        .workloads(),
                peers.whole());
        Deployments keeping = new Deployments(options, root, work);
        Group storeGrowth =
                new Group("store-growth", keeping, new GrowthTable(plan, keeping::tideline).historyWorkloads(), true);
        Group growth = new Group("growth", growing, new GrowthTable(plan, growing::tideline).workloads(), true);
        Deployments pushing = new Deployments(options, root, work);
        Group webhooks = new Group("webhooks", pushing, new WebhookTable(plan, pushing::tideline).workloads(), true);
        Group calls = new Group(
                "calls",
                alone,
                Stream.concat(
                                new CallTable(plan, alone::tideline).workloads().stream(),
                                new ClientTable(plan, alone::tideline).workloads().stream())
                        .toList(),
                plan.calls().pattern().isEmpty());

        List<Report.Row> rows = Stream.of(peers, store, growth, storeGrowth, webhooks, calls)
                .flatMap(group -> group.workloads().stream()
                        .map(workload -> new Report.Row(workload.name(), workload.title(), group.equals(peers))))
                .toList();
        Options.requireKnown(
                "--only",
                options.only,
                Stream.concat(
                                Stream.of(
                                        peers.name(), store.name(), growth.name(), storeGrowth.name(), webhooks.name()),
                                rows.stream().map(Report.Row::name))
                        .toList());
        if (!chosen(peers).isEmpty()) {
            beside.findPeers();
        }

        Report report = new Report(work, rows);
        Table.printHeading();
        try (peerTable) {
            run(peers, plan, report);
        }
        run(store, plan, report);
        run(growth, plan, report);
        run(storeGrowth, plan, report);
        run(webhooks, plan, report);
        run(calls, plan, report);
        Table.print(results);
        return failed ? 1 : 0;
    }

    private List<Workload> chosen(Group group) {
        return group.workloads().stream()
                .filter(workload -> options.only.contains(group.name()) || options.only.contains(workload.name()))
                .toList();
    }

    private void run(Group group, Plan plan, Report report) throws IOException {
        try (Deployments deployments = group.deployments()) {
            for (Workload workload : chosen(group)) {
                Rounds rounds = new Rounds(workload.name(), plan, deployments::settle);
                try {
                    Optional<Result> result = workload.method().measure(rounds, workload.title());
                    result.ifPresent(results::add);
                    if (group.whole()) {
                        report.save(workload.name(), rounds.figures(), result);
                    }
                } catch (IllegalStateException | UncheckedIOException e) {
                    System.err.println(workload.name() + " FAILED: " + e.getMessage());
                    if (group.whole()) {
                        report.save(workload.name(), List.of(), Optional.empty());
                    }
                    failed = true;
                }
            }
        }
    }
}
