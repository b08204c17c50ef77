package dev.tideline.cli;

import java.util.concurrent.Callable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "token", description = "Prints a token signed with the operator's secret.")
final class TokenCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--tenant", description = "Default: ${DEFAULT-VALUE}")
    String tenant = "demo";

    @Option(names = "--sub", description = "The member that the token acts as. Default with --staff: backend")
    String subject = "";

    @Option(names = "--staff", description = "For the tenant's own backend, which needs no membership.")
    boolean staff;

    @Option(names = "--ttl", description = "How long it lasts, such as 15m or 30d. Default: ${DEFAULT-VALUE}")
    String ttl = "1h";

    @Override
    public Integer call() throws InterruptedException {
        if (subject.isEmpty() && !staff) {
            throw new CliException("Give --sub MEMBER for a member's token, or --staff for the backend's");
        }
        if (!ttl.matches("[1-9][0-9]{0,5}[smhd]")) {
            throw new CliException("--ttl must be a number and a unit, such as 90s, 15m, 12h or 30d");
        }
        data.awaitEarliestIssue();
        spec.commandLine()
                .getOut()
                .println(data.mintToken(
                        tenant, subject.isEmpty() ? "backend" : subject, staff, DurationStyle.SIMPLE.parse(ttl)));
        return 0;
    }
}
