package dev.tideline.domain.event;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.domain.failure.Refusal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** An event's id in the feed, which is also a cursor: the epoch, a dash, and the seq in twelve hex digits. */
public record EventId(String epoch, long seq) {
    private static final int SEQ_DIGITS = 12;
    public static final int LENGTH = Epochs.LENGTH + 1 + SEQ_DIGITS;
    private static final Pattern FORM = Pattern.compile("[0-9a-v]{" + Epochs.LENGTH + "}-[0-9a-f]{" + SEQ_DIGITS + "}");
    private static final HexFormat HEX = HexFormat.of();

    public static EventId parse(String parameter, String text) {
        if (!FORM.matcher(text).matches()) {
            throw Refusal.invalid(parameter + " must be an event's id or a next_cursor, not " + Refusal.quote(text));
        }
        return new EventId(
                text.substring(0, Epochs.LENGTH),
                HexFormat.fromHexDigitsToLong(text, Epochs.LENGTH + 1, text.length()));
    }

    /** In ASCII. Every event needs its id, and most only as bytes. */
    public byte[] toBytes() {
        byte[] id = Arrays.copyOf(epoch.getBytes(US_ASCII), epoch.length() + 1 + SEQ_DIGITS);
        id[epoch.length()] = '-';
        for (int digit = 0; digit < SEQ_DIGITS; digit++) {
            id[id.length - 1 - digit] = (byte) HEX.toLowHexDigit((int) (seq >> (4 * digit)));
        }
        return id;
    }

    @Override
    public String toString() {
        return new String(toBytes(), US_ASCII);
    }
}
