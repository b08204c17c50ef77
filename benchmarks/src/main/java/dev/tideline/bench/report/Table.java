package dev.tideline.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Prints figures as they come, and the verdicts at the end. */
public final class Table {
    private static final String FIGURE = "%-12s %-40s %8s %-9s %9s %9s %7s %7s %7s %7s  %s%n";
    private static final String RESULT = "%-76s %9s %9s %7s  %-13s %s%n";

    private Table() {}

    public static void printHeading() {
        System.out.printf(
                FIGURE,
                "workload",
                "",
                "median",
                "",
                "per CPU-s",
                "CPU us",
                "server",
                "client",
                "B each",
                "spread",
                "rounds");
    }

    public static void print(Figure figure) {
        Sample median = figure.median();
        boolean metered = median.perCpuSecond() > 0;
        System.out.printf(
                FIGURE,
                figure.workload(),
                figure.variant(),
                brief(median.value()),
                figure.unit(),
                metered ? brief(median.perCpuSecond()) : "",
                metered ? brief(1e6 / median.perCpuSecond()) : "",
                share(median.serverCores()),
                share(median.clientCores()),
                median.bytesEach() > 0 ? brief(median.bytesEach()) : "",
                share((Collections.max(figure.rounds()) - Collections.min(figure.rounds())) / median.value()),
                figure.rounds().stream().map(Table::brief).collect(Collectors.joining(" ")));
    }

    public static void print(List<Result> results) {
        if (!results.isEmpty()) {
            System.out.printf("%n" + RESULT, "workload", "ours", "baseline", "ratio", "target", "met");
        }
        for (Result row : results) {
            String met = row.met() ? "yes" : "NO";
            System.out.printf(
                    RESULT,
                    row.workload(),
                    brief(row.ours()),
                    brief(row.baseline()),
                    brief(row.ratio()),
                    row.target(),
                    met);
        }
    }

    /** Three significant digits. */
    static String brief(double value) {
        if (value >= 1e6) {
            return brief(value / 1e6) + "M";
        }
        if (value >= 1e3) {
            return brief(value / 1e3) + "k";
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String share(double cores) {
        return cores > 0 ? Math.round(100 * cores) + "%" : "";
    }
}
