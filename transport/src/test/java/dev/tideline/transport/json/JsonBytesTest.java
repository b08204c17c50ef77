package dev.tideline.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.json.JsonMapper;

class JsonBytesTest {
    private static final JsonMapper JSON = new JsonMapper();
    /** The neighbours of each special byte too, since eight bytes are judged in one subtraction. */
    private static final int[] SPECIAL = "\0\1\n\37 !\"#[\\]\177\u0080\u00a2\u00dc\u2028\ud83c\udf0a"
            .codePoints()
            .toArray();

    @Property(tries = 2000, seed = "1", shrinking = ShrinkingMode.OFF)
    void aStringReadsBackWhereverItLiesInItsArray(@ForAll Random random) {
        String before = text(random, 9);
        String text = text(random, 40);
        byte[] source = (before + text + text(random, 9)).getBytes(UTF_8);

        JsonBytes json = new JsonBytes(random.nextInt(8))
                .string(source, before.getBytes(UTF_8).length, text.getBytes(UTF_8).length);

        assertThat(JSON.readValue(json.toArray(), String.class)).isEqualTo(text);
    }

    private static String text(Random random, int bound) {
        int oneIn = 1 + random.nextInt(20);
        int[] text = IntStream.range(0, random.nextInt(bound))
                .map(index -> random.nextInt(oneIn) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : 'a')
                .toArray();
        return new String(text, 0, text.length);
    }
}
