package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** {@code tideline up} keeps its promises through kills, pauses, wiped stores and a stepped clock. */
class EmbeddedFaultTrial {
    private final Random random = new Random(FaultLog.SEED);
    private final FaultLog log = new FaultLog();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path scratch;

    private EmbeddedServer server;
    private SteppedClock clock;
    private Workload workload;

    @Test
    void nothingAcknowledgedIsLost() throws Throwable {
        System.out.println("Seed " + FaultLog.SEED + "; the server's data is in " + scratch);
        server = new EmbeddedServer(
                scratch,
                scratch.resolve("data"),
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "--tideline.log.erase-within=" + FaultLog.ERASE_WITHIN.toSeconds() + "s");
        clock = new SteppedClock(scratch.resolve("clock"));
        server.environment().putAll(clock.environment());
        server.start();
        workload = new Workload(server.site(), FaultLog.SEED, Duration.ofMillis(6));

        List<Executable> faults = new ArrayList<>();
        for (int round = 0; round < FaultLog.ROUNDS; round++) {
            faults.addAll(List.of(
                    () -> kill(""),
                    () -> kill(""),
                    () -> kill("projector"),
                    () -> kill("gateway"),
                    this::restart,
                    this::pause,
                    this::stepClock));
        }
        if (FaultLog.ROUNDS > 1) {
            faults.add(this::outage);
        }
        Collections.shuffle(faults, random);
        for (Executable fault : faults) {
            FaultLog.last(Duration.ofMillis(random.nextInt(500, 2_500)));
            fault.execute();
            workload.awaitWritesSince(System.nanoTime());
        }
        workload.finishAndCheck();
    }

    @AfterEach
    void stop() {
        server.close();
        if (workload != null) {
            workload.close();
        }
    }

    private void kill(String wiped) throws IOException {
        log.announce("kill -9 between an answer and its commit" + (wiped.isEmpty() ? "" : ", and wipe the " + wiped));
        workload.awaitAnAnswer(0);
        server.kill();
        if (!wiped.isEmpty()) {
            assertThat(FileSystemUtils.deleteRecursively(scratch.resolve("data").resolve(wiped)))
                    .isTrue();
        }
        server.start();
    }

    private void outage() throws IOException {
        log.announce("kill -9, and stay down for " + FaultLog.LONG_OUTAGE.toSeconds() + " s");
        workload.awaitAnAnswer(0);
        server.kill();
        FaultLog.last(FaultLog.LONG_OUTAGE);
        server.start();
    }

    private void restart() throws IOException {
        log.announce("restart");
        server.stop();
        server.start();
    }

    private void pause() {
        Duration length = Duration.ofMillis(random.nextInt(500, 8_000));
        log.announce("SIGSTOP for " + length.toMillis() + " ms");
        Commands.signal("STOP", server.process().pid());
        FaultLog.last(length);
        Commands.signal("CONT", server.process().pid());
    }

    private void stepClock() {
        Duration ahead = Duration.ofMinutes(random.nextInt(-180, 180));
        log.announce("set the clock " + ahead.toMinutes() + " minutes ahead");
        clock.set(ahead);
        FaultLog.last(Duration.ofSeconds(2));
    }
}
