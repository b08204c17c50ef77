package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.standalone.DataDirectory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@code tideline up} in a process of its own, from a copy of the built jar. */
final class EmbeddedServer implements AutoCloseable {
    final int port = freePort();
    final int managementPort = freePort();

    private final int kafkaPort = freePort();
    private final Path data;
    private final String secret = UUID.randomUUID().toString();
    private final Path output;
    private final ProcessBuilder command;
    private Process process;

    EmbeddedServer(Path scratch, Path data, List<String> javaOptions, String... settings) throws IOException {
        Path jar = Files.copy(Commands.PROJECT.resolve("standalone/target/tideline.jar"), scratch.resolve("copy.jar"));
        List<String> words = new ArrayList<>(List.of("nice", Commands.jdkTool("java"), "-XX:+ExitOnOutOfMemoryError"));
        words.addAll(javaOptions);
        words.addAll(
                List.of("-jar", jar.toString(), "up", "--data=" + data, "--port=" + port, "--kafka-port=" + kafkaPort));
        this.data = data;
        words.add("--tideline.management.port=" + managementPort);
        words.add("--logging.config=classpath:dev/tideline/standalone/log-to-console.xml");
        words.add("--tideline.webhooks.allowed-networks=127.0.0.1/32");
        words.addAll(List.of(settings));
        output = scratch.resolve("output");
        command = new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(output.toFile());
        command.environment().put("TIDELINE_AUTH_SECRET", secret);
    }

    void start() throws IOException {
        process = command.start();
        await().atMost(Workload.PATIENCE).until(() -> !process.isAlive() || output().contains("is ready"));
        assertThat(process.isAlive()).as(output()).isTrue();
    }

    Site site() {
        List<URI> url = List.of(URI.create("http://127.0.0.1:" + port));
        return new Site(
                url,
                url,
                secret,
                1,
                Site.readerLogin("127.0.0.1:" + kafkaPort, new DataDirectory(data).readerPassword()),
                "127.0.0.1");
    }

    /** For the next start. */
    Map<String, String> environment() {
        return command.environment();
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    Process process() {
        return process;
    }

    /** What it has logged since it was last started. */
    String output() throws IOException {
        return Files.readString(output);
    }

    /** kill -9. */
    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
