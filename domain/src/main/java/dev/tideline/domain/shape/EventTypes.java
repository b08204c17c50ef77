package dev.tideline.domain.shape;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Refusal;
import java.util.Locale;
import java.util.Optional;

/** Which types may be published. A refusal names the rule, and a spelling that keeps it. */
final class EventTypes {
    private static final String WORD_START = "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])";

    private EventTypes() {}

    static void check(String type) {
        if (Names.dottedWords(type) < 2) {
            throw Refusal.invalid("type must " + ruleBrokenBy(type) + ", which " + Refusal.quote(type) + " does not: "
                    + respelt(type).map(better -> "try " + better).orElse("order.created is an example"));
        }
        checkNotReserved("type", type);
    }

    static void checkNotReserved(String field, String type) {
        if (OwnType.of(type) != null) {
            throw Refusal.invalid(field + " is reserved: Tideline itself emits " + type
                    + ", so put a word of your own in front, as in app." + type);
        }
        if (type.startsWith(OwnType.RESERVED_PREFIX)) {
            throw Refusal.invalid(field + " is reserved: only Tideline's own types start with "
                    + Refusal.quote(OwnType.RESERVED_PREFIX));
        }
    }

    private static String ruleBrokenBy(String type) {
        if (type.length() > Names.MAX_TYPE_LENGTH) {
            return "fit in " + Names.MAX_TYPE_LENGTH + " characters";
        }
        if (!type.equals(type.toLowerCase(Locale.ROOT))) {
            return "have only lower-case letters";
        }
        if (!type.matches("[a-z0-9_.]*")) {
            return "have only a to z, digits, _ and dots";
        }
        return type.contains(".") ? "start each word with a letter" : "have two or more words joined by dots";
    }

    /** Where nothing separates a subject from its verb, the last word is taken for the verb. */
    private static Optional<String> respelt(String type) {
        if (type.length() > Names.MAX_TYPE_LENGTH) {
            return Optional.empty();
        }
        String words = type.strip()
                .replaceAll(WORD_START, "_")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[-\\s]+", "_")
                .replaceAll("[./:\\\\]+", ".")
                .replaceAll("^[._]+|[._]+$", "")
                .replaceAll("\\.(?=[0-9_])", "_");
        return Optional.of(words.contains(".") ? words : words.replaceFirst("_([^_]*)$", ".$1"))
                .filter(better -> Names.dottedWords(better) > 1
                        && OwnType.of(better) == null
                        && !better.startsWith(OwnType.RESERVED_PREFIX));
    }
}
