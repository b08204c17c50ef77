package dev.tideline.transport.http;

import java.time.Duration;
import java.util.stream.IntStream;

/** The histogram buckets of every latency metric. */
public final class Latencies {
    private Latencies() {}

    public static Duration[] buckets() {
        return IntStream.of(1, 5, 10, 25, 50, 100, 250, 1000, 5000)
                .mapToObj(Duration::ofMillis)
                .toArray(Duration[]::new);
    }
}
