package dev.tideline.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Runs the programs that a trial needs. */
final class Commands {
    /** Maven runs tests in their module's directory. */
    static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

    private Commands() {}

    static String run(String... command) {
        return run(new ProcessBuilder(command));
    }

    /** Returns what it printed, and fails the trial unless it succeeds. */
    static String run(ProcessBuilder command) {
        try {
            Process process = command.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue())
                    .as("%s: %s", command.command(), output)
                    .isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void signal(String name, long pid) {
        run("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid));
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The sum of the series that begin so, on a management port. */
    static double metric(String host, int port, String prefix) {
        return run("curl", "-fsS", "--noproxy", "*", "http://" + host + ":" + port + "/metrics")
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
