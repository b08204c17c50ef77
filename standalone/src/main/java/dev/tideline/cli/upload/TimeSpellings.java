package dev.tideline.cli.upload;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which databases and languages write a time that has its offset. */
final class TimeSpellings {
    /** ISO 8601, extended or basic. What may follow the offset only repeats it, as in Go's and Java's forms. */
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(?i)(?<year>\\d{4})[-/]?(?<month>\\d\\d)[-/]?(?<day>\\d\\d)[T ]"
                    + "(?<hour>\\d\\d):?(?<minute>\\d\\d)(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)? ?"
                    + "(?:Z|UTC|GMT|(?:UTC|GMT)?(?<hours>[+-]\\d\\d)(?::?(?<minutes>\\d\\d))?)"
                    + "(?: [A-Z]{2,5}| [+-]\\d{2,4}|\\[[\\w/+-]+])?");

    private static final Pattern COMMON = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?Z");

    private TimeSpellings() {}

    /** Any other text stays as it is, for the server's own check to refuse. */
    static String asRfc3339(String time) {
        if (time.isEmpty() || COMMON.matcher(time).matches()) {
            return time;
        }
        Matcher parts = YEAR_FIRST.matcher(time.strip());
        if (parts.matches()) {
            return parts.group("year") + "-" + parts.group("month") + "-" + parts.group("day")
                    + "T" + parts.group("hour") + ":" + parts.group("minute") + ":" + group(parts, "second", "00")
                    + "." + group(parts, "fraction", "0")
                    + group(parts, "hours", "+00") + ":" + group(parts, "minutes", "00");
        }
        try {
            return OffsetDateTime.parse(
                            time.strip(), DateTimeFormatter.RFC_1123_DATE_TIME.withResolverStyle(ResolverStyle.STRICT))
                    .toInstant()
                    .toString();
        } catch (DateTimeParseException e) {
            return time;
        }
    }

    private static String group(Matcher parts, String name, String absent) {
        return Objects.requireNonNullElse(parts.group(name), absent);
    }
}
