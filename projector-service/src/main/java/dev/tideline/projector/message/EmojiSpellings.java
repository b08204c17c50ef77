package dev.tideline.projector.message;

import dev.tideline.v1.Reaction;
import java.text.Normalizer;
import java.util.List;

/** Keyboards differ in whether they add a variation selector, and in whether they compose accents. */
final class EmojiSpellings {
    private EmojiSpellings() {}

    /** How a message's reactions spell an emoji. The first to react chooses. */
    static List<String> among(List<Reaction> reactions, String emoji) {
        String wanted = folded(emoji);
        return reactions.stream()
                .map(Reaction::getEmoji)
                .filter(spelling -> folded(spelling).equals(wanted))
                .toList();
    }

    private static String folded(String emoji) {
        return Normalizer.normalize(emoji.replace("\uFE0E", "").replace("\uFE0F", ""), Normalizer.Form.NFC);
    }
}
