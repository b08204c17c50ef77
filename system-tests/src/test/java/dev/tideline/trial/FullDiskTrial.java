package dev.tideline.trial;

import static org.awaitility.Awaitility.await;

import dev.tideline.client.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The embedded mode on a small tmpfs that fills up. Mounting it needs root. */
class FullDiskTrial {
    private static final List<String> JAVA_OPTIONS = List.of("-XX:TieredStopAtLevel=1");
    private static final Duration PACE = Duration.ofMillis(30);

    @TempDir
    Path scratch;

    private Path disk;

    @BeforeEach
    void mount() throws IOException {
        disk = Files.createDirectory(scratch.resolve("disk"));
        Commands.run("mount", "-t", "tmpfs", "-o", "size=1g", "tideline-trial", disk.toString());
    }

    @AfterEach
    void unmount() {
        Commands.run("umount", disk.toString());
    }

    @Test
    void theGuardRefusesWritesWhileReadsGoOn() throws IOException {
        try (EmbeddedServer server = new EmbeddedServer(scratch, disk.resolve("data"), JAVA_OPTIONS)) {
            server.start();
            try (Workload workload = new Workload(server.site(), 1, PACE)) {
                Path ballast = fill(workload, 256 << 20);
                await().atMost(Workload.PATIENCE).until(() -> workload.failedWrites(ErrorCode.RESOURCE_EXHAUSTED) > 30);
                workload.awaitReadsSince(System.nanoTime());
                Files.delete(ballast);
                workload.awaitWritesSince(System.nanoTime());
                workload.finishAndCheck();
            }
        }
    }

    @Test
    void aDiskWithNoByteLeftLosesNothing() throws IOException {
        try (EmbeddedServer server =
                new EmbeddedServer(scratch, disk.resolve("data"), JAVA_OPTIONS, "--tideline.disk.min-free=0")) {
            server.start();
            try (Workload workload = new Workload(server.site(), 2, PACE)) {
                // The server's own writes take the rest, so that one of them is cut short.
                Path ballast = fill(workload, 64 << 10);
                await().atMost(Workload.PATIENCE).until(() -> workload.failedWrites(ErrorCode.UNAVAILABLE) > 30);
                System.out.println(
                        "On the full disk the server " + (server.process().isAlive() ? "runs on" : "has exited"));
                server.kill();
                Files.delete(ballast);
                server.start();
                workload.awaitWritesSince(System.nanoTime());
                workload.finishAndCheck();
            }
        }
    }

    private Path fill(Workload workload, long bytesLeft) {
        await().atMost(Workload.PATIENCE)
                .until(() -> workload.tenants().get(0).history.writes().size() > 300);
        Path ballast = disk.resolve("ballast");
        long size = disk.toFile().getUsableSpace() - bytesLeft;
        // In two steps, because the server goes on writing while the first is under way.
        Commands.run("fallocate", "--length", Long.toString(size - (16 << 20)), ballast.toString());
        size = ballast.toFile().length() + disk.toFile().getUsableSpace() - bytesLeft;
        Commands.run("fallocate", "--length", Long.toString(size), ballast.toString());
        return ballast;
    }
}
