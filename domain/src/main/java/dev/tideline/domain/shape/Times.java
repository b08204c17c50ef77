package dev.tideline.domain.shape;

import dev.tideline.domain.event.Names;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** RFC 3339 times. The fields have fixed places, and a formatter would cost more than all else that is done to an event here. */
final class Times {
    private static final Pattern RFC_3339 =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d[Tt ]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:[Zz]|[+-]\\d\\d:\\d\\d)");
    private static final int FRACTION_AT = "2027-01-31T09:30:00.".length();
    private static final int OFFSET_LENGTH = "+01:00".length();
    private static final int NANO_DIGITS = 9;

    private Times() {}

    static String inUtc(String field, String time) {
        if (RFC_3339.matcher(time).matches()) {
            try {
                Instant instant = parse(time);
                if (isCanonical(time)) {
                    return time;
                }
                String utc = instant.toString();
                // An offset can push the year out of four digits.
                if (Character.isDigit(utc.charAt(0))) {
                    return utc;
                }
            } catch (DateTimeException e) {
                // Such as the 30th of February.
            }
        }
        throw Names.wrong(field, "an RFC 3339 time with its offset, such as 2027-01-31T09:30:00Z", time);
    }

    /** Whether a valid time is spelt as {@link Instant#toString} would, with no more groups of three decimals than it needs. */
    private static boolean isCanonical(String time) {
        int decimals = time.length() - FRACTION_AT - 1;
        return time.charAt(10) == 'T'
                && time.endsWith("Z")
                && pair(time, 11) < 24
                && pair(time, 17) < 60
                && (decimals < 0 || (decimals % 3 == 0 && decimals <= NANO_DIGITS && !time.endsWith("000Z")));
    }

    /** As {@link Instant#parse} does, it takes 24:00:00 for the next midnight, and a leap second for the one before. */
    private static Instant parse(String time) {
        boolean utc = !Character.isDigit(time.charAt(time.length() - 1));
        int zoneAt = time.length() - (utc ? 1 : OFFSET_LENGTH);
        int nanos = 0;
        for (int at = FRACTION_AT; at < FRACTION_AT + NANO_DIGITS; at++) {
            nanos = 10 * nanos + (at < zoneAt ? time.charAt(at) - '0' : 0);
        }
        LocalDate date = LocalDate.of(100 * pair(time, 0) + pair(time, 2), pair(time, 5), pair(time, 8));
        boolean leap = pair(time, 17) == 60;
        LocalDateTime local = time.startsWith("24:00:00", 11) && nanos == 0
                ? date.plusDays(1).atStartOfDay()
                : date.atTime(pair(time, 11), pair(time, 14), leap ? 59 : pair(time, 17), nanos);
        int sign = time.charAt(zoneAt) == '-' ? -1 : 1;
        Instant instant = local.toInstant(
                utc
                        ? ZoneOffset.UTC
                        : ZoneOffset.ofHoursMinutes(sign * pair(time, zoneAt + 1), sign * pair(time, zoneAt + 4)));
        if (leap
                && !time.startsWith("23:59", 11)
                && (instant.getEpochSecond() + 1) % Duration.ofDays(1).toSeconds() != 0) {
            throw new DateTimeException("A leap second ends a day");
        }
        return instant;
    }

    private static int pair(String digits, int at) {
        return 10 * (digits.charAt(at) - '0') + digits.charAt(at + 1) - '0';
    }
}
