package dev.tideline.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** The output files. A workload that runs again replaces its own rows and leaves the others. */
public final class Report {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** A workload's place in the files. */
    public record Row(String name, String title, boolean charted) {}

    private final Path directory;
    private final List<Row> rows;

    public Report(Path directory, List<Row> rows) {
        this.directory = directory;
        this.rows = rows;
    }

    public void save(String workload, List<Figure> newFigures, Optional<Result> newResult) throws IOException {
        List<Figure> figures = read("figures.json", Figure.class);
        figures.removeIf(figure -> figure.workload().equals(workload));
        figures.addAll(newFigures);
        write("figures.json", figures);

        List<String> titles = rows.stream().map(Row::title).toList();
        List<Result> results = read("results.json", Result.class);
        results.removeIf(old -> rows.stream()
                .noneMatch(
                        row -> row.title().equals(old.workload()) && !row.name().equals(workload)));
        newResult.ifPresent(results::add);
        results.sort(Comparator.comparingInt(result -> titles.indexOf(result.workload())));
        write("results.json", results);

        Files.writeString(directory.resolve("chart.svg"), Chart.svg(panels(figures)));
    }

    private List<Chart.Panel> panels(List<Figure> figures) {
        return rows.stream()
                .filter(Row::charted)
                .map(row -> new Chart.Panel(
                        row.title(),
                        figures.stream()
                                .filter(figure -> figure.workload().equals(row.name()))
                                .toList()))
                .filter(panel -> !panel.figures().isEmpty())
                .toList();
    }

    private <T> List<T> read(String name, Class<T> type) {
        Path file = directory.resolve(name);
        return Files.exists(file) ? JSON.readerForListOf(type).readValue(file) : new ArrayList<>();
    }

    private void write(String name, List<?> values) {
        JSON.writerWithDefaultPrettyPrinter().writeValue(directory.resolve(name), values);
    }
}
