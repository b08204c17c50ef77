package dev.tideline.bench.report;

/** A row of results.json. The ratio is always ours divided by the baseline. */
public record Result(String workload, double ours, double baseline, double ratio, String target, boolean met) {
    public static Result atLeast(double times, String workload, double ours, double baseline) {
        return new Result(workload, ours, baseline, ours / baseline, "ratio >= " + times, ours >= times * baseline);
    }

    public static Result atMost(double times, String workload, double ours, double baseline) {
        return new Result(workload, ours, baseline, ours / baseline, "ratio <= " + times, ours <= times * baseline);
    }

    public static Result below(String workload, double ours, double baseline) {
        return new Result(workload, ours, baseline, ours / baseline, "ratio < 1", ours < baseline);
    }

    public static Result within(int bound, String workload, double ours, double baseline) {
        return new Result(workload, ours, baseline, ours / baseline, "ours <= " + bound, ours <= bound);
    }

    /** For a bound with nothing to compare to, the bound is the baseline. */
    public static Result within(int bound, String workload, double ours) {
        return within(bound, workload, ours, bound);
    }
}
