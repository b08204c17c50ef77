package dev.tideline.cli;

import dev.tideline.projector.streams.Projector;
import dev.tideline.standalone.FatalErrors;
import dev.tideline.standalone.Platform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description =
                "Runs the whole platform, Kafka included, in this process. Also takes --tideline.KEY=VALUE settings.")
final class UpCommand implements Callable<Integer> {
    /** Everything acknowledged is already on disk, so a stop that hangs can be cut short. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(8);

    @Mixin
    DataOption data = new DataOption();

    @Mixin
    SpringSettings settings = new SpringSettings();

    @Option(names = "--port", description = "The HTTP port. Default: ${DEFAULT-VALUE}")
    int port = 8080;

    @Option(names = "--kafka-port", description = "Kafka's port; 0 takes any free one. Default: ${DEFAULT-VALUE}")
    int kafkaPort = 9092;

    @Override
    public Integer call() {
        List<String> arguments = settings.checked();
        Platform platform = new Platform(data.directory());
        platform.start(port, kafkaPort, arguments);
        FatalErrors.install();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(platform), "tideline-stop"));
        String program = System.getProperty("tideline.command", "java -jar tideline.jar");
        String options = (data.isUsual() ? "" : " --data " + quoted(data.path.toString()))
                + (platform.url().equals("http://127.0.0.1:8080") ? "" : " --url " + platform.url());
        System.out.printf(
                """
                Tideline is ready at %s (Kafka at %s; log in %s)
                Follow the feed:   %s tail%s
                Publish an event:  echo '{"type":"order.created","object_ids":["o-1"]}' | %s publish%s -
                Try the console:   %s demo%s
                """,
                platform.url(),
                platform.kafkaAddress(),
                data.directory().logFile(),
                program,
                options,
                program,
                options,
                program,
                options);
        throw platform.bean(Projector.class).awaitDeath();
    }

    private static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static void stop(Platform platform) {
        CompletableFuture.delayedExecutor(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> Runtime.getRuntime().halt(1));
        try {
            platform.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
