package dev.tideline.bench;

import dev.tideline.bench.workloads.Plan;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
final class Options {
    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Workloads, or the groups peers, store, growth, store-growth, webhooks and calls. Default: ${DEFAULT-VALUE}.")
    List<String> only = List.of("peers", "store", "growth", "store-growth", "webhooks");

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Who runs the peers and store groups. Default: ${DEFAULT-VALUE}.")
    List<String> systems = Deployments.SYSTEMS;

    @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "The length of a measurement. Default: ${DEFAULT-VALUE}.")
    double seconds = 3;

    @Option(
            names = "--warm-up",
            paramLabel = "S",
            description = "Seconds before a workload's first measurement. Default: ${DEFAULT-VALUE}.")
    double warmUp = 10;

    @Option(
            names = "--scale",
            paramLabel = "F",
            description = "Multiplies the sizes, for a quick trial. Default: ${DEFAULT-VALUE}.")
    double scale = 1;

    @Option(names = "--calls", paramLabel = "REGEX", description = "Only the matching rows of calls and worst-write.")
    Pattern calls = Pattern.compile("");

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "A running Tideline, whose secret is in TIDELINE_AUTH_SECRET.")
    @Nullable
    URI url;

    @Option(
            names = "--pids",
            split = ",",
            paramLabel = "PID",
            description = "The JVMs behind --url, for CPU and memory.")
    List<Long> pids = List.of();

    @Parameters(
            paramLabel = "SETTING",
            description = "After --: settings for `tideline up`, such as --tideline.KEY=VALUE.")
    List<String> settings = List.of();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    Plan plan() {
        if (rounds < 1 || seconds < 0.1 || warmUp < 0 || scale <= 0) {
            throw new IllegalArgumentException(
                    "--rounds and --scale must be positive, --seconds at least 0.1, and --warm-up not negative");
        }
        return new Plan(rounds, duration(seconds), duration(warmUp), scale, calls);
    }

    static void requireKnown(String option, List<String> given, List<String> known) {
        if (!known.containsAll(given)) {
            throw new IllegalArgumentException(option + " takes: " + String.join(", ", known));
        }
    }

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(1000 * seconds));
    }
}
