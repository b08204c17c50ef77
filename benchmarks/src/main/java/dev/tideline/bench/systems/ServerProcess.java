package dev.tideline.bench.systems;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.springframework.util.FileSystemUtils;

/** A server on a free loopback port with an empty data directory. Both go when it is closed or the harness ends. */
final class ServerProcess implements AutoCloseable {
    /** Long enough for Tideline's launcher to build it. */
    private static final Duration START_LIMIT = Duration.ofMinutes(4);

    interface Command {
        ProcessBuilder prepare(Path data, int port) throws IOException;
    }

    private final InetSocketAddress address;
    private final Path data;
    private final Path log;
    private final Process process;
    private final Thread onExit = new Thread(this::stop);

    /** The work directory is on a real disk, where the temporary one may make fsync free. */
    ServerProcess(Path work, String name, Command command) {
        try {
            try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
                address = new InetSocketAddress(free.getInetAddress(), free.getLocalPort());
            }
            data = Files.createTempDirectory(work, name + "-data");
            log = work.resolve(name + ".log");
            process = command.prepare(data, address.getPort())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** The program that the environment variable names, or else the one on the PATH. */
    static String locate(String program, String variable, String howToInstall) {
        return Optional.ofNullable(System.getenv(variable))
                .map(Path::of)
                .or(() -> Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                        .map(directory -> Path.of(directory, program))
                        .filter(Files::isExecutable)
                        .findFirst())
                .filter(Files::isExecutable)
                .orElseThrow(() -> new IllegalStateException("""
                        %s was not found. Put it on the PATH, name it in %s, or leave it out with --systems.
                        %s""".formatted(program, variable, howToInstall)))
                .toString();
    }

    void awaitReady(BooleanSupplier ready) {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!ready.getAsBoolean()) {
            if (!process.isAlive() || System.nanoTime() > deadline) {
                close();
                throw new IllegalStateException("the server did not start; see " + log);
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    void awaitLogged(String text) {
        awaitReady(() -> {
            try {
                return Files.readString(log).contains(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    InetSocketAddress address() {
        return address;
    }

    Processes processes(boolean java) {
        return new Processes(List.of(process.toHandle()), java);
    }

    /** For a server that has nothing to write on its way out. */
    void kill() {
        process.destroyForcibly();
        close();
    }

    @Override
    public void close() {
        stop();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }

    private void stop() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(data.toFile());
    }
}
