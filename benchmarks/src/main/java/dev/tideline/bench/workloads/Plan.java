package dev.tideline.bench.workloads;

import java.time.Duration;
import java.util.regex.Pattern;

/** How long and how large a run is. */
public record Plan(int rounds, Duration measure, Duration firstWarmUp, double scale, Pattern calls) {
    /** A size at this run's scale. */
    int size(int full, int least) {
        return (int) Math.max(least, full * scale);
    }
}
