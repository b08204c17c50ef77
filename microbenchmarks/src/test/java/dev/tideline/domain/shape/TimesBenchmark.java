package dev.tideline.domain.shape;

import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One event's {@code occurred_at}, checked and put in UTC. */
@State(Scope.Thread)
public class TimesBenchmark {
    private String time = "2027-01-31T09:30:00.123+01:00";

    @Benchmark
    public String fast() {
        return Times.inUtc("occurred_at", time);
    }

    @Benchmark
    public String plain() {
        return Instant.parse(time).toString();
    }
}
