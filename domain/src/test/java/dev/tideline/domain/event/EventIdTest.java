package dev.tideline.domain.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.Fuzz;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

class EventIdTest {
    private static final long MAX_SEQ = (1L << 48) - 1;
    private static final String EPOCH = Epochs.first(new SplittableRandom(1));

    @Property(seed = "1")
    void idsAreSafeInAUrlAndSortInLogOrder(
            @ForAll @LongRange(max = MAX_SEQ) long seq, @ForAll @LongRange(max = MAX_SEQ) long other) {
        String id = new EventId(EPOCH, seq).toString();

        assertThat(id).matches("[0-9a-z-]+");
        assertThat(EventId.parse("after", id)).isEqualTo(new EventId(EPOCH, seq));
        assertThat(Integer.signum(id.compareTo(new EventId(EPOCH, other).toString())))
                .isEqualTo(Long.compare(seq, other));
    }

    @Property(tries = 3000, seed = "1", shrinking = ShrinkingMode.OFF)
    void aDamagedIdIsRefusedOrIsAnotherId(@ForAll Random random) {
        String damaged =
                new String(Fuzz.damage(new EventId(EPOCH, 77).toString().getBytes(UTF_8), random), UTF_8);

        Fuzz.unlessInvalid(() -> EventId.parse("after", damaged))
                .ifPresent(id -> assertThat(id).hasToString(damaged));
    }
}
