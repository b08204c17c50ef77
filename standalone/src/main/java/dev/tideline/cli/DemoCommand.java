package dev.tideline.cli;

import dev.tideline.cli.demo.Job;
import dev.tideline.cli.demo.Shop;
import dev.tideline.cli.demo.Traffic;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.IssueTokenRequest;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Fills a tenant with a sample shop, prints links to the console, and keeps traffic going.")
final class DemoCommand implements Callable<Integer> {
    private static final Duration LINK_LIFE = Duration.ofHours(12);

    @Option(names = "--no-traffic", description = "Stop once the links are printed.")
    private boolean noTraffic;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Override
    public Integer call() throws InterruptedException {
        TidelineClient staff = server.connect();
        Shop shop = Shop.setUp(staff);
        Map<Job, TidelineClient> members = new EnumMap<>(Job.class);
        Traffic traffic = new Traffic(
                shop,
                staff,
                asked -> members.computeIfAbsent(asked, job -> server.clientWith(() -> issue(staff, job))));
        System.out.println("The sample shop is ready. Open two of these side by side: each sees something else.");
        printLink("staff: every business event, and no messages", server.token(LINK_LIFE));
        printLink("support: the Retail workspace, and the private #refunds", issue(staff, Job.SUPPORT));
        printLink("warehouse: only the Outdoor brand, and the private #stockroom", issue(staff, Job.WAREHOUSE));
        printLink("finance: both workspaces, and the private #refunds", issue(staff, Job.FINANCE));
        if (!noTraffic) {
            System.out.println("\nOrders and messages keep coming. Ctrl-C stops them.");
            traffic.run(failure -> System.err.println("Left a step out: " + failure.reason()));
        }
        return 0;
    }

    private void printLink(String who, String token) {
        System.out.printf("%n%s%n%s/console#token=%s%n", who, server.address(), token);
    }

    private static String issue(TidelineClient staff, Job job) {
        IssueTokenRequest request = IssueTokenRequest.newBuilder()
                .setMemberId(job.id())
                .setTtlSeconds((int) LINK_LIFE.toSeconds())
                .build();
        return staff.read(Query.ISSUE_TOKEN, request).getToken();
    }
}
