package dev.tideline.domain.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.Fuzz;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

class JsonDocumentsTest {
    private static final byte[] DOCUMENT =
            "{\"a\":[1,-2.5e3,true,null],\"b\\n\":{\"c\":\"\\u00e9 \\\"\u00e9\"}}".getBytes(UTF_8);
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** The check skips over values, so it could let through what a Kafka consumer's parser would choke on. */
    @Property(tries = 5000, seed = "1", shrinking = ShrinkingMode.OFF)
    void whatPassesIsOneWholeObject(@ForAll Random random) {
        String damaged = new String(Fuzz.damage(DOCUMENT, random), UTF_8);

        Fuzz.unlessInvalid(() -> {
                    JsonDocuments.check("payload", damaged);
                    return damaged;
                })
                .ifPresent(
                        passed -> assertThat(JSON.readTree(passed).isObject()).isTrue());
    }
}
