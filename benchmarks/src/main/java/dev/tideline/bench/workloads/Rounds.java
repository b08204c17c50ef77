package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Figure;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.report.Table;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs one workload's variants in turn, round after round, so that a slow minute hits them all alike. */
public final class Rounds {
    record Variant(String name, Function<Timing, Sample> trial) {}

    private final String workload;
    private final Plan plan;
    private final Runnable beforeTrial;
    private final List<Figure> figures = new ArrayList<>();

    public Rounds(String workload, Plan plan, Runnable beforeTrial) {
        this.workload = workload;
        this.plan = plan;
        this.beforeTrial = beforeTrial;
    }

    public List<Figure> figures() {
        return figures;
    }

    /** Each variant's median by name, in the order given. */
    Map<String, Double> interleave(String unit, List<Variant> variants) {
        Map<String, List<Sample>> samples = new HashMap<>();
        for (int round = 0; round < plan.rounds(); round++) {
            for (Variant variant : variants) {
                // A JVM must compile the workload's code once. The first variant is always Tideline, if it runs.
                boolean cold = round == 0 && variant.equals(variants.get(0));
                Timing timing =
                        new Timing(cold ? plan.firstWarmUp() : plan.measure().dividedBy(3), plan.measure());
                beforeTrial.run();
                samples.computeIfAbsent(variant.name(), name -> new ArrayList<>())
                        .add(run(variant, timing));
            }
        }
        Map<String, Double> medians = new LinkedHashMap<>();
        for (Variant variant : variants) {
            medians.put(variant.name(), add(variant.name(), unit, samples.getOrDefault(variant.name(), List.of())));
        }
        return medians;
    }

    /** The median of a variant that has nothing to be compared with. */
    double repeat(String unit, Variant variant) {
        return interleave(unit, List.of(variant)).values().iterator().next();
    }

    double add(String variant, String unit, List<Sample> rounds) {
        Figure figure = Figure.of(workload, variant, unit, rounds);
        Table.print(figure);
        figures.add(figure);
        return figure.median().value();
    }

    private static Sample run(Variant variant, Timing timing) {
        try {
            return variant.trial().apply(timing);
        } catch (IllegalStateException | UncheckedIOException e) {
            throw new IllegalStateException(variant.name() + ": " + e.getMessage(), e);
        }
    }
}
