package dev.tideline.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    @Test
    void aRunReplacesOnlyItsOwnRows(@TempDir Path directory) throws IOException {
        Report report = new Report(
                directory, List.of(new Report.Row("a", "First", true), new Report.Row("b", "Second", false)));
        Result second = Result.within(3, "Second", 2);
        Result first = Result.atLeast(2, "First", 5_000, 2_000);

        report.save("a", List.of(), Optional.of(Result.atLeast(2, "First", 1, 2)));
        report.save("b", List.of(), Optional.of(second));
        report.save("a", List.of(Figure.of("a", "tideline", "/s", List.of(Sample.of(5_000)))), Optional.of(first));

        assertThat(JsonMapper.shared().readValue(directory.resolve("results.json"), Result[].class))
                .containsExactly(first, second);
        assertThat(directory.resolve("chart.svg"))
                .content()
                .contains(">First<", ">5k<")
                .doesNotContain("Second");
    }
}
