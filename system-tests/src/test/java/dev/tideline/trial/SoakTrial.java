package dev.tideline.trial;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The embedded mode under a light load and broken connections: memory stays flat, and Netty finds no leaked buffer. */
class SoakTrial {
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 20));
    private static final int SAMPLES = 20;
    private static final double MIB = 1 << 20;

    private final Random random = new Random(1);

    private record Sample(double heapMib, double directMib, double residentMib, double files) {}

    @Test
    void memoryStaysFlat(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path scratch) throws Exception {
        // The caches are small, so that they are full early and what grows later is a leak.
        try (EmbeddedServer server = new EmbeddedServer(
                scratch,
                scratch.resolve("data"),
                List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-Dio.netty.leakDetection.level=paranoid"),
                "--tideline.projector.cache-size=256KB",
                "--tideline.gateway.cache-size=256KB")) {
            server.start();
            List<Sample> samples = new ArrayList<>();
            int broken = 0;
            try (Workload workload = new Workload(server.site(), 1, Duration.ofMillis(600))) {
                String token = workload.tenants().get(0).token(History.INSIDER);
                while (samples.size() < SAMPLES) {
                    long sampleAt = System.nanoTime() + LENGTH.toNanos() / SAMPLES;
                    for (; System.nanoTime() < sampleAt; broken++) {
                        breakAConnection(server.port, token);
                    }
                    samples.add(sample(server));
                }
                workload.finishAndCheck();
            }
            System.out.println(broken + " connections were broken off");
            assertThat(server.output().lines().filter(line -> line.contains("LEAK:")))
                    .isEmpty();
            assertFlat(samples, "heap", Sample::heapMib, 4);
            assertFlat(samples, "direct memory", Sample::directMib, 4);
            assertFlat(samples, "resident memory", Sample::residentMib, 48);
            assertFlat(samples, "open files", Sample::files, 20);
        }
    }

    /** Starts a stream, a long poll or an operation, perhaps only in part, and hangs up or resets without reading. */
    private void breakAConnection(int port, String token) throws IOException, InterruptedException {
        String headers = " HTTP/1.1\r\nHost: soak\r\nAuthorization: Bearer " + token + "\r\n";
        String request = switch (random.nextInt(3)) {
            case 0 ->
                "POST /tideline.v1.ServerService/Subscribe" + headers
                        + "Content-Type: application/connect+json\r\nContent-Length: 7\r\n\r\n\0\0\0\0\2{}";
            case 1 -> "GET /v1/events?types=never.sent&wait=30" + headers + "\r\n";
            default ->
                "POST /tideline.v1.OperationService/SendMessage" + headers
                        + "Content-Type: application/json\r\nContent-Length: 9000\r\n\r\n" + " ".repeat(4000);
        };
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            int length = random.nextInt(4) == 0 ? random.nextInt(request.length()) : request.length();
            socket.getOutputStream().write(request.getBytes(US_ASCII), 0, length);
            socket.setSoLinger(random.nextBoolean(), 0);
            Thread.sleep(random.nextBoolean() ? random.nextInt(5) : random.nextInt(600));
        }
    }

    /** The collection is also what makes Netty notice a leaked buffer. */
    private static Sample sample(EmbeddedServer server) throws IOException {
        String pid = Long.toString(server.process().pid());
        Commands.run(Commands.jdkTool("jcmd"), pid, "GC.run");
        int port = server.managementPort;
        String residentKib =
                Files.readString(Path.of("/proc", pid, "status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1");
        Sample sample = new Sample(
                Commands.metric("127.0.0.1", port, "jvm_gc_live_data_size_bytes") / MIB,
                Commands.metric("127.0.0.1", port, "jvm_buffer_memory_used_bytes{id=\"direct\"") / MIB,
                Double.parseDouble(residentKib) / 1024,
                Commands.metric("127.0.0.1", port, "process_files_open_files"));
        System.out.printf(
                "heap after GC %.1f MiB, direct %.1f MiB, resident %.0f MiB, %.0f open files%n",
                sample.heapMib(), sample.directMib(), sample.residentMib(), sample.files());
        return sample;
    }

    /** The first half is warm-up. The last quarter's mean is held against the third's. */
    private static void assertFlat(List<Sample> samples, String name, ToDoubleFunction<Sample> figure, double slack) {
        double before = mean(samples.subList(SAMPLES / 2, SAMPLES * 3 / 4), figure);
        assertThat(mean(samples.subList(SAMPLES * 3 / 4, SAMPLES), figure))
                .as(name)
                .isLessThanOrEqualTo(before + slack);
    }

    private static double mean(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        return samples.stream().mapToDouble(figure).average().orElseThrow();
    }
}
