package dev.tideline.bench.workloads;

import java.util.function.Supplier;

/** An operation at its limits. {@code prepare} builds what it needs, unmeasured, and returns the operation. */
record HeavyCase(String name, Supplier<Runnable> prepare) {}
