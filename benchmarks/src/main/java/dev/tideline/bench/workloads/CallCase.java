package dev.tideline.bench.workloads;

import dev.tideline.bench.systems.Call;
import java.util.List;
import java.util.function.Function;

/** One method with one size of input. The name starts with the method's. Each write it prepares changes something. */
record CallCase(String name, int calls, Function<Stage, List<Call>> prepare) {
    static CallCase small(String name, Function<Stage, List<Call>> prepare) {
        return new CallCase(name, 1_000, prepare);
    }

    static CallCase large(String name, Function<Stage, List<Call>> prepare) {
        return new CallCase(name, 100, prepare);
    }

    /** Reads are quick, so it takes more of them to use a measurable amount of CPU. */
    CallCase repeated() {
        return new CallCase(name, 4 * calls, prepare);
    }
}
