package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** For commands that print many lines. */
final class StandardOutput {
    private StandardOutput() {}

    static void printLines(List<String> lines) {
        if (!lines.isEmpty()) {
            System.out.writeBytes((String.join("\n", lines) + "\n").getBytes(UTF_8));
        }
        // The reader has gone, as head does.
        if (System.out.checkError()) {
            throw new CliException("Stopped, because standard output is closed.");
        }
    }
}
