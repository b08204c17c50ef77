package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.cli.upload.BadLine;
import dev.tideline.cli.upload.CheckedInput;
import dev.tideline.cli.upload.Upload;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "publish",
        description = {
            "Publishes the events of an NDJSON file, in order.",
            "Nothing is sent until every line is checked. Running it again within 24 hours doubles nothing."
        })
final class PublishCommand implements Runnable {
    @Parameters(paramLabel = "FILE", description = "One event a line, plain or gzipped. - is standard input.")
    private String file = "";

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What a later run knows this input by. Default: its first event. A new name publishes again.")
    private String name = "";

    @Option(names = "--from-line", paramLabel = "N", description = "Leave out the lines before this one.")
    private long fromLine = 1;

    @Option(names = "--progress", description = "Show the progress bar even when input or output is redirected.")
    private boolean showProgress;

    @Mixin
    private ServerOptions server = new ServerOptions();

    private volatile Upload.Progress progress = Upload.Progress.NONE;
    private volatile boolean sending;

    @Override
    public void run() {
        long startNanos = System.nanoTime();
        try (InputStream ndjson = file.equals("-") ? System.in : new FileInputStream(file)) {
            publish(ndjson, server.connect());
        } catch (FileNotFoundException e) {
            throw new CliException("Cannot open " + e.getMessage());
        } catch (IOException e) {
            throw new CliException("Cannot read " + source() + ": "
                    + Objects.toString(e.getMessage(), "it ends too soon") + ". " + outcome());
        }
        System.out.println(summary((System.nanoTime() - startNanos) / 1e9));
    }

    private void publish(InputStream ndjson, TidelineClient client) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (sending) {
                System.err.println("\nInterrupted. " + howToResume());
            }
        }));
        try (ProgressBar bar = new ProgressBar(terminal());
                CheckedInput input = CheckedInput.read(ndjson, fromLine, bar::checked)) {
            sending = true;
            new Upload(client, input, name, System.err::println).run(now -> {
                progress = now;
                bar.sent(now.events(), input.size());
            });
        } catch (BadLine e) {
            throw new CliException(source() + ", " + e.getMessage() + ". " + outcome());
        } catch (TidelineException e) {
            throw new CliException(e.getMessage() + ". " + (e.isTransient() ? howToResume() : outcome()));
        } finally {
            sending = false;
        }
    }

    private PrintStream terminal() {
        return showProgress || Ansi.AUTO.enabled()
                ? System.err
                : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    }

    private String source() {
        return file.equals("-") ? "standard input" : file;
    }

    private String outcome() {
        return progress.throughLine() == 0
                ? "This run published nothing."
                : "The lines up to " + progress.throughLine() + " are published, and a second run skips them.";
    }

    private String howToResume() {
        return "Run the same command within 24 hours to finish with nothing doubled. After that, add --from-line "
                + Math.max(fromLine, progress.throughLine() + 1) + ", which may repeat one batch.";
    }

    private String summary(double seconds) {
        String summary = "Published " + events(progress.published());
        if (progress.published() > 0) {
            summary += String.format(Locale.ROOT, " in %.1f s, up to seq %d", seconds, progress.lastSeq());
        }
        if (progress.repeated() > 0) {
            summary += "; skipped " + events(progress.repeated()) + " that an earlier run published";
        }
        return summary + (progress.published() == 0 && progress.repeated() > 0 ? " (a new --name repeats them)." : ".");
    }

    private static String events(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d event" : "%,d events", count);
    }
}
