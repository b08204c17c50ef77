package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tideline.cli.Tideline;
import dev.tideline.standalone.DataDirectory;
import dev.tideline.standalone.Platform;
import dev.tideline.transport.auth.SigningSecret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.util.FileSystemUtils;

/** A whole platform on a real broker, in this JVM or in a child that can be killed. It keeps its port across restarts. */
final class TestServer implements AutoCloseable {
    static final String SECRET = "a-secret-for-tests-of-32-or-more-bytes";

    private static TestServer shared;

    private final Path scratch = createScratch();
    private final int port = freePort();
    private final List<String> settings;
    private Platform platform;
    private Process process;
    private ExternalDeployment external;

    /** {@code settings} are {@code --key=value}. */
    TestServer(String... settings) {
        this.settings = Stream.concat(Stream.of("--tideline.auth.secret=" + SECRET), Arrays.stream(settings))
                .toList();
    }

    /** One server with the default settings, for every test that needs only a tenant of its own. */
    static synchronized TestServer shared() {
        if (shared == null) {
            shared = ExternalDeployment.isWanted() ? new TestServer().startExternal() : new TestServer().start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    static String token(String tenant, String subject, boolean staff) {
        Instant now = Instant.now();
        return new SigningSecret(SECRET).mint(tenant, subject, staff, now, now.plus(Duration.ofHours(1)));
    }

    static String newTenantId() {
        return "t-" + UUID.randomUUID();
    }

    /** The command line, in a child JVM. */
    static ProcessBuilder command(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Tideline.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TIDELINE_AUTH_SECRET", SECRET);
        return builder;
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Only the embedded mode has one. On another Kafka, a test that asks for it, or for a server of its own, is skipped. */
    DataDirectory data() {
        assumeFalse(ExternalDeployment.isWanted(), "needs the embedded broker");
        return new DataDirectory(scratch.resolve("data"));
    }

    /** With more settings for this start alone. */
    TestServer start(String... more) {
        platform = new Platform(data());
        platform.start(
                port, 0, Stream.concat(settings.stream(), Stream.of(more)).toList());
        return this;
    }

    /** Leaves the broker running. */
    void stopProjector() {
        platform.bean(StreamsBuilderFactoryBean.class).stop();
    }

    private TestServer startExternal() {
        external = new ExternalDeployment(scratch, port, settings);
        return this;
    }

    TestServer startProcess() throws IOException {
        return startProcess(UnaryOperator.identity());
    }

    /** With so much heap and so many open files. */
    TestServer startProcess(String heap, int openFiles) throws IOException {
        return startProcess(up -> {
            up.command().add(1, "-Xmx" + heap);
            up.command().addAll(0, List.of("sh", "-c", "ulimit -n " + openFiles + " && exec \"$@\"", "sh"));
            return up;
        });
    }

    /** What the child has printed, once it has ended by itself. */
    List<String> lastWords() throws IOException {
        assertThat(process.onExit()).succeedsWithin(Duration.ofMinutes(1));
        return Files.readAllLines(scratch.resolve("output"));
    }

    private TestServer startProcess(UnaryOperator<ProcessBuilder> limits) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "up", "--data", data().root().toString(), "--port", Integer.toString(port), "--kafka-port", "0"));
        arguments.addAll(settings);
        Path output = scratch.resolve("output");
        process = limits.apply(command(arguments))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || Files.readString(output).contains("is ready"));
        assertThat(process.isAlive()).as(Files.readString(output)).isTrue();
        return this;
    }

    /** kill -9. */
    void kill() {
        process.destroyForcibly().onExit().join();
        process = null;
    }

    /** A clean stop that keeps the data. */
    void stop() {
        try {
            if (platform != null) {
                platform.close();
                platform = null;
            }
            if (process != null) {
                process.destroy();
                process.onExit().join();
                process = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
        if (external != null) {
            external.close();
        }
        stop();
        FileSystemUtils.deleteRecursively(scratch.toFile());
    }

    private static Path createScratch() {
        try {
            return Files.createTempDirectory("tideline-test-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
