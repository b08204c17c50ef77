package dev.tideline.domain.event;

import dev.tideline.domain.failure.Refusal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The spelling of the ids and words that callers choose. Each check names the field at fault. */
public final class Names {
    public static final List<String> ACTOR_KINDS =
            List.of("person", "token", "service_account", "agent", "nodo", "system");
    public static final List<String> DOORS =
            List.of("api", "mcp", "portal", "web", "app", "agent", "voice", "composer", "system");
    public static final List<String> PLANES = List.of("staff", "client");
    public static final int MAX_TYPE_LENGTH = 128;
    public static final int MAX_MEMBER_ID_LENGTH = 128;

    /** A regular expression for a member id. */
    public static final String MEMBER_ID = "[^\\p{IsWhite_Space}<>]{1," + MAX_MEMBER_ID_LENGTH + "}";

    private static final Pattern MEMBER = Pattern.compile(MEMBER_ID);
    private static final Pattern TENANT = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");
    private static final int UUID_LENGTH = 36;

    private Names() {}

    public static void checkTenant(String field, String id) {
        if (!TENANT.matcher(id).matches()) {
            throw wrong(field, "1 to 63 lower-case letters, digits and dashes, not starting with a dash", id);
        }
    }

    public static void checkMemberId(String field, String id) {
        if (!MEMBER.matcher(id).matches()) {
            throw wrong(field, "1 to 128 characters with no white space, < or >", id);
        }
    }

    /** The UUID in lower case. */
    public static String uuid(String field, String id) {
        boolean valid = id.length() == UUID_LENGTH;
        for (int at = 0; valid && at < UUID_LENGTH; at++) {
            valid = (at == 8 || at == 13 || at == 18 || at == 23)
                    ? id.charAt(at) == '-'
                    : HexFormat.isHexDigit(id.charAt(at));
        }
        if (!valid) {
            throw wrong(field, "a UUID", id);
        }
        return id.toLowerCase(Locale.ROOT);
    }

    public static String optionalUuid(String field, String id) {
        return id.isEmpty() ? id : uuid(field, id);
    }

    /** How many dot-joined words of the form {@code [a-z][a-z0-9_]*} the text is; 0 if it is anything else or too long. */
    public static int dottedWords(String text) {
        int words = 0;
        boolean atStart = true;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            boolean letter = next >= 'a' && next <= 'z';
            if (at >= MAX_TYPE_LENGTH
                    || !(letter || (!atStart && (next == '.' || next == '_' || (next >= '0' && next <= '9'))))) {
                return 0;
            }
            words += atStart ? 1 : 0;
            atStart = next == '.';
        }
        return atStart ? 0 : words;
    }

    /** An entity leaves room for {@code .created} in its events' types. */
    public static void checkEntity(String entity) {
        if (dottedWords(entity + ".created") == 0) {
            throw wrong(
                    "entity", "lower-case words joined by dots, such as invoice, of at most 120 characters", entity);
        }
    }

    public static String required(String field, String value) {
        if (value.isEmpty()) {
            throw Refusal.invalid(field + " is required");
        }
        return value;
    }

    public static void checkNotNegative(String field, long value) {
        if (value < 0) {
            throw Refusal.invalid(field + " must not be negative");
        }
    }

    public static void checkOneOf(String field, String value, List<String> allowed) {
        if (!allowed.contains(value)) {
            throw wrong(field, "one of " + String.join(", ", allowed), value);
        }
    }

    public static void checkLength(String field, String text, int mostCharacters) {
        if (text.length() > mostCharacters && text.codePointCount(0, text.length()) > mostCharacters) {
            throw Refusal.invalid(
                    String.format(Locale.ROOT, "%s is longer than the limit of %,d characters", field, mostCharacters));
        }
    }

    public static void checkCount(String field, int count, int most) {
        if (count > most) {
            throw Refusal.invalid(
                    String.format(Locale.ROOT, "%s has %,d items, and the limit is %,d", field, count, most));
        }
    }

    public static Refusal wrong(String field, String expected, String found) {
        return Refusal.invalid(field + " must be " + expected + ", not " + Refusal.quote(found));
    }
}
