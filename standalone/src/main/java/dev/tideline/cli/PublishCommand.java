package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.cli.upload.BadLine;
import dev.tideline.cli.upload.CheckedInput;
import dev.tideline.cli.upload.Input;
import dev.tideline.cli.upload.LiveInput;
import dev.tideline.cli.upload.Start;
import dev.tideline.cli.upload.Upload;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "publish",
        description = {
            "Publishes the events of a JSON file, in order.",
            "Nothing is sent until every event is checked. Running it again on a file within 24 hours doubles nothing."
        })
final class PublishCommand implements Runnable {
    private static final Duration NOTE_AFTER = Duration.ofSeconds(3);

    /** A pipe cannot be read again, so an outage is waited out for as long as the keys last. */
    private static final Duration FOLLOW_PATIENCE = Duration.ofHours(23);

    @Parameters(
            paramLabel = "FILE",
            description = "JSON objects, one after another or in an array, plain or gzipped. - is standard input.")
    private String file = "";

    @Option(
            names = "--append",
            description = "Append them, so that they are kept for good and `history` reads them back.")
    private boolean append;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What a later run knows this input by. Default: a file's first event; a pipe is always new.")
    private String name = "";

    @Option(names = "--from-line", paramLabel = "N", description = "Leave out the lines before this one.")
    private long fromLine = 1;

    @Option(names = "--from-event", paramLabel = "N", description = "Leave out the events before the Nth.")
    private long fromEvent = 1;

    @Option(names = "--follow", description = "Send events as they come, from a pipe that stays open.")
    private boolean follow;

    @Option(names = "--progress", description = "Show the progress bar even when input or output is redirected.")
    private boolean showProgress;

    @Mixin
    private ServerOptions server = new ServerOptions();

    private volatile Upload.Progress progress = Upload.Progress.NONE;
    private volatile boolean sending;
    private volatile String madeUpName = "";

    @Override
    public void run() {
        if (follow && !name.isEmpty()) {
            throw new CliException(
                    "--follow cannot go with --name, as a second run would not make the same batches. Use --from-event to go on.");
        }
        if (follow && !isPipe()) {
            throw new CliException(
                    "--follow is for a pipe. For a file that grows, run publish again, or pipe `tail -f` into it.");
        }
        long startNanos = System.nanoTime();
        try (InputStream json = file.equals("-") ? System.in : new FileInputStream(file)) {
            publish(json, server.connect());
        } catch (FileNotFoundException e) {
            throw new CliException("Cannot open " + e.getMessage());
        } catch (IOException e) {
            throw new CliException("Cannot read " + source() + ": "
                    + Objects.toString(e.getMessage(), "it ends too soon") + ". " + outcome());
        }
        System.out.println(summary((System.nanoTime() - startNanos) / 1e9));
    }

    private void publish(InputStream json, TidelineClient client) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (sending) {
                System.err.println("\nInterrupted. " + howToResume());
            }
        }));
        madeUpName = isPipe() && name.isEmpty() ? UUID.randomUUID().toString() : "";
        byte[] named = (name + madeUpName).getBytes(UTF_8);
        Start start = new Start(fromLine, fromEvent);
        try (ProgressBar bar = new ProgressBar(terminal())) {
            if (follow) {
                send(ServerOptions.patient(client, FOLLOW_PATIENCE), new LiveInput(json, start), named, events -> {});
                return;
            }
            try (CheckedInput input = check(json, start, bar)) {
                input.confirmScopes(client);
                send(
                        client,
                        input,
                        named.length > 0 ? named : input.identity(),
                        events -> bar.sent(events, input.size()));
            }
        } catch (BadLine e) {
            throw new CliException(source() + ", " + e.getMessage() + ". " + outcome());
        } catch (TidelineException e) {
            throw new CliException(e.getMessage() + ". " + (e.isTransient() ? howToResume() : outcome()));
        } finally {
            sending = false;
        }
    }

    private CheckedInput check(InputStream json, Start start, ProgressBar bar) throws IOException {
        AtomicBoolean waiting = new AtomicBoolean(isPipe());
        CompletableFuture.delayedExecutor(NOTE_AFTER.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    if (waiting.get()) {
                        System.err.println(
                                "Nothing is sent until " + source() + " ends. --follow sends events as they come.");
                    }
                });
        try {
            return CheckedInput.read(json, start, bar::checked);
        } finally {
            waiting.set(false);
        }
    }

    private void send(TidelineClient client, Input input, byte[] identity, LongConsumer sent) throws IOException {
        sending = true;
        new Upload(client, input, identity, append, System.err::println).run(now -> {
            progress = now;
            sent.accept(now.events());
        });
        if (input.ownEvents() > 0) {
            System.err.println("Left out " + events(input.ownEvents()) + " of Tideline's own.");
        }
    }

    private PrintStream terminal() {
        return showProgress || Ansi.AUTO.enabled()
                ? System.err
                : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    }

    private boolean isPipe() {
        return file.equals("-") || !Files.isRegularFile(Path.of(file));
    }

    private String source() {
        return file.equals("-") ? "standard input" : file;
    }

    private String outcome() {
        if (progress.throughEvent() == 0) {
            return "This run published nothing.";
        }
        return "The events up to number " + progress.throughEvent() + " are published, and a second run"
                + (follow ? " with --from-event " + (progress.throughEvent() + 1) : withName()) + " skips them.";
    }

    private String howToResume() {
        String fromNext =
                "--from-event " + Math.max(fromEvent, progress.throughEvent() + 1) + ", which may repeat one batch.";
        return follow
                ? "To go on, give the same input with " + fromNext
                : "Run the same command" + withName()
                        + " within 24 hours to finish with nothing doubled. After that, add " + fromNext;
    }

    private String withName() {
        return madeUpName.isEmpty() ? "" : " with --name " + madeUpName;
    }

    private String summary(double seconds) {
        String summary = (append ? "Appended " : "Published ") + events(progress.published());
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
