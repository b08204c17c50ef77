package dev.tideline.projector.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.storage.Key;
import dev.tideline.v1.Reaction;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReactionsTest {
    private static final String THUMB = "\uD83D\uDC4D";

    private final MemoryProjector projector = MemoryProjector.withMembers("al", "bo");
    private final String message = projector
            .as("al", "SendMessage", "channel_id: %s text: 'shipped'", projector.newChannel(""))
            .getMessage()
            .getId();

    @ParameterizedTest
    @CsvSource({
        THUMB + "\uFE0F," + THUMB,
        "\u2764,\u2764\uFE0F",
        "\u2764\uFE0E,\u2764\uFE0F",
        "1\u20E3,1\uFE0F\u20E3",
        "caf\u00E9,cafe\u0301"
    })
    void anEmojiIsOneReactionInItsFirstSpelling(String first, String other) {
        react("al", "AddReaction", first);

        assertThat(react("bo", "AddReaction", other)).isEqualTo(Map.of(first, 2));
        assertThat(react("al", "AddReaction", other)).isEqualTo(Map.of(first, 2));
        assertThat(react("al", "RemoveReaction", other)).isEqualTo(Map.of(first, 1));
    }

    @Test
    void skinTonesStayApart() {
        react("al", "AddReaction", THUMB);

        assertThat(react("bo", "AddReaction", THUMB + "\uD83C\uDFFD")).hasSize(2);
    }

    @Test
    void twoSpellingsThatAnEarlierFormatStoredBothGo() {
        react("al", "AddReaction", THUMB);
        react("al", "AddReaction", THUMB + "\uFE01");
        UnaryOperator<byte[]> respell = bytes -> new String(bytes, ISO_8859_1)
                .replace("\u00EF\u00B8\u0081", "\u00EF\u00B8\u008F")
                .getBytes(ISO_8859_1);
        Map.copyOf(projector.store.rows()).forEach((key, value) -> {
            projector.store.write(key, null);
            projector.store.write(new Key(respell.apply(key.bytes())), respell.apply(value.toByteArray()));
        });
        projector.restart();

        assertThat(react("al", "AddReaction", THUMB)).isEqualTo(Map.of(THUMB, 1, THUMB + "\uFE0F", 1));
        assertThat(react("al", "RemoveReaction", THUMB)).isEmpty();
    }

    @CanIgnoreReturnValue
    private Map<String, Integer> react(String member, String method, String emoji) {
        return projector
                .as(member, method, "message_id: %s emoji: %s", message, emoji)
                .getMessage()
                .getReactionsList()
                .stream()
                .collect(Collectors.toMap(Reaction::getEmoji, Reaction::getCount));
    }
}
