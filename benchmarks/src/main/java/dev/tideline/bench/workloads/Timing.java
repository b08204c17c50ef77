package dev.tideline.bench.workloads;

import java.time.Duration;

/** How long one trial runs unmeasured, and then measured. */
record Timing(Duration warmUp, Duration measure) {
    Timing halved() {
        return new Timing(warmUp.dividedBy(2), measure.dividedBy(2));
    }
}
