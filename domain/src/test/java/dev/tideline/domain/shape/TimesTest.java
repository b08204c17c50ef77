package dev.tideline.domain.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class TimesTest {
    @Property(tries = 5000, seed = "1", shrinking = ShrinkingMode.OFF)
    void takesAndRefusesWhatTheJdkDoes(@ForAll Random random) {
        String time = pick(random, "0000", "1969", "2024", "2027", "9999")
                + pick(random, "-01", "-02", "-12", "-12", "-13", "-00")
                + pick(random, "-01", "-01", "-28", "-29", "-31", "-00")
                + pick(random, "T00", "T09", "T23", "T24", "T25")
                + pick(random, ":00", ":59", ":00", ":59", ":60")
                + pick(random, ":00", ":07", ":59", ":60", ":61")
                + pick(random, "", "", ".0", ".5", ".120", ".000001", ".123456789")
                + pick(random, "Z", "z", "+00:00", "-00:30", "+05:45", "-18:00", "+18:01", "+01:60");

        assertThat(ours(time)).isEqualTo(jdks(time));
        assertThat(ours(time.replace('T', ' '))).isEqualTo(jdks(time));
    }

    @Property(tries = 5000, seed = "1", shrinking = ShrinkingMode.OFF)
    void aDamagedTimeIsRefusedOrReadAsTheJdkReadsIt(@ForAll Random random) {
        StringBuilder time = new StringBuilder(pick(random, "2027-01-31T09:30:00Z", "2027-01-31T09:30:00.25+01:00"));
        int at = random.nextInt(time.length());
        time.replace(at, at + random.nextInt(3), pick(random, "", "0", "9", ":", ".", "-", "+", "Z", "\u0663"));

        assertThat(ours(time.toString())).isIn(Optional.empty(), jdks(time.toString()));
    }

    @Test
    void aLeapSecondMayHaveAnyOffset() {
        assertThat(ours("1990-12-31T15:59:60-08:00")).contains("1990-12-31T23:59:59Z");
        assertThat(ours("2017-01-01T05:29:60.5+05:30")).contains("2016-12-31T23:59:59.500Z");
        assertThat(ours("1990-12-31T15:59:60Z")).isEmpty();
    }

    private static Optional<String> ours(String time) {
        try {
            return Optional.of(Times.inUtc("occurred_at", time));
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageStartingWith("occurred_at must be an RFC 3339 time");
            return Optional.empty();
        }
    }

    private static Optional<String> jdks(String time) {
        try {
            return Optional.of(Instant.parse(time).toString()).filter(utc -> Character.isDigit(utc.charAt(0)));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
