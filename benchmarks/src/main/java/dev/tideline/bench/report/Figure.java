package dev.tideline.bench.report;

import java.util.Comparator;
import java.util.List;

/** The median round of one system or case in a workload, and the value of every round. */
public record Figure(String workload, String variant, String unit, Sample median, List<Double> rounds) {
    public static Figure of(String workload, String variant, String unit, List<Sample> rounds) {
        List<Sample> sorted = rounds.stream()
                .sorted(Comparator.comparingDouble(Sample::value))
                .toList();
        return new Figure(
                workload,
                variant,
                unit,
                sorted.get(sorted.size() / 2),
                rounds.stream().map(Sample::value).toList());
    }
}
