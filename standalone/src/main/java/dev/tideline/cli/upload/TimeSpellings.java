package dev.tideline.cli.upload;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which databases and languages write a time that has its offset. */
final class TimeSpellings {
    /** What may follow a numeric offset only repeats it, as in Go's, Java's and JavaScript's forms. */
    private static final String ZONE =
            " ?(?:Z|UTC|GMT|(?:(?:UTC|GMT) ?)?(?<sign>[+-])(?<hours>\\d\\d|\\d(?!\\d))(?::?(?<minutes>\\d\\d))?"
                    + "(?: [A-Z]{2,5}| \\k<sign>\\k<hours>\\d{0,2}| \\([^)]*\\))?)(?:\\[[\\w/+-]+])?";

    private static final String CLOCK =
            "(?<hour>\\d\\d):?(?<minute>\\d\\d)(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?";
    private static final String WEEKDAY = "(?:[a-z]{3},? )?";
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    /** ISO 8601, and the forms of HTTP and mail, of JavaScript and of git. */
    private static final List<Pattern> FORMS = Stream.of(
                    "(?<year>\\d{4})[-/]?(?<month>\\d\\d)[-/]?(?<day>\\d\\d)[T ]" + CLOCK,
                    WEEKDAY + "(?<day>\\d\\d?) (?<month>[a-z]{3}) (?<year>\\d{4}) " + CLOCK,
                    WEEKDAY + "(?<month>[a-z]{3}) (?<day>\\d\\d?) (?<year>\\d{4}) " + CLOCK,
                    WEEKDAY + "(?<month>[a-z]{3}) +(?<day>\\d\\d?) " + CLOCK + " (?<year>\\d{4})")
            .map(form -> Pattern.compile(form + ZONE, Pattern.CASE_INSENSITIVE))
            .toList();

    private static final Pattern COMMON = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?Z");

    private TimeSpellings() {}

    /** Any other text stays as it is, for the server's own check to refuse. */
    static String asRfc3339(String time) {
        if (time.isEmpty() || COMMON.matcher(time).matches()) {
            return time;
        }
        return FORMS.stream()
                .map(form -> form.matcher(time.strip()))
                .filter(Matcher::matches)
                .findFirst()
                .map(TimeSpellings::joined)
                .orElse(time);
    }

    private static String joined(Matcher parts) {
        String month = parts.group("month").toLowerCase(Locale.ROOT);
        return parts.group("year") + "-"
                + pair(month.length() == 2 ? month : Integer.toString(MONTHS.indexOf(month) + 1)) + "-"
                + pair(parts.group("day"))
                + "T" + parts.group("hour") + ":" + parts.group("minute") + ":" + pair(parts.group("second"))
                + (parts.group("fraction") == null ? "" : "." + parts.group("fraction"))
                + Objects.requireNonNullElse(parts.group("sign"), "+") + pair(parts.group("hours")) + ":"
                + pair(parts.group("minutes"));
    }

    private static String pair(@Nullable String digits) {
        return digits == null ? "00" : "0".repeat(2 - digits.length()) + digits;
    }
}
