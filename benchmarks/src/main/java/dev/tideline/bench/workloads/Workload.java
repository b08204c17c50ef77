package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Result;
import java.util.Optional;

/** One row of a table. */
public record Workload(String name, String title, Method method) {
    /** Gives no result for a row that has no target, or when a system that the target needs was left out. */
    public interface Method {
        Optional<Result> measure(Rounds rounds, String title);
    }
}
