package dev.tideline.cli;

import dev.tideline.domain.failure.SetupProblem;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. Whatever goes wrong is told in one line. */
@Command(
        name = "tideline",
        description = "A Kafka-backed event-sourcing platform with a cursor feed and a resumable stream.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Tideline.Version.class,
        subcommands = {
            UpCommand.class,
            DemoCommand.class,
            TokenCommand.class,
            PublishCommand.class,
            TailCommand.class,
            HistoryCommand.class,
            CallCommand.class,
            KafkaConfigCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            PrepareKafkaCommand.class,
            RenewEpochsCommand.class,
            ServiceCommand.Ingest.class,
            ServiceCommand.Projector.class,
            ServiceCommand.Gateway.class,
            ServiceCommand.Webhooks.class
        })
public final class Tideline {
    private Tideline() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Tideline " + Tideline.class.getPackage().getImplementationVersion()};
        }
    }

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Tideline())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, args) -> {
                    CommandLine command = error.getCommandLine();
                    command.getErr()
                            .println(error.getMessage() + " (see `"
                                    + command.getCommandSpec().qualifiedName() + " --help`)");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    command.getErr().println("tideline: " + explain(error));
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    /** Spring wraps a problem in the story of each bean that it stopped. */
    private static String explain(Throwable error) {
        String setting = "";
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SetupProblem
                    || cause instanceof PortInUseException
                    || cause.getClass().getName().startsWith("dev.tideline.")) {
                return String.valueOf(cause.getMessage());
            }
            setting = cause instanceof BindException bind ? bind.getName() + ": " : setting;
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        return setting.isEmpty() ? root.toString() : setting + root.getMessage();
    }
}
