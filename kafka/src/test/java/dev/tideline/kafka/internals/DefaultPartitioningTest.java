package dev.tideline.kafka.internals;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DefaultPartitioningTest {
    /** Stored tenants lie where these put them, so the values may never change. */
    @Test
    void keysStayWhereTheyHaveAlwaysBeen() {
        assertThat(Stream.of("21", "foobar", "abc").map(key -> DefaultPartitioning.partitionOf(key, Integer.MAX_VALUE)))
                .containsExactly(1173551340, 1357151166, 479470107);
    }
}
