package dev.tideline.projector.message;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A message's id says where it is kept: its channel, its root's seq if it is a reply, and its own seq. So a message is
 * one row, and a channel's or a thread's history is one scan.
 */
record MessageId(String channelId, long rootSeq, long seq) {
    private static final Pattern FORM =
            Pattern.compile("([0-9a-z]+)(?:-([1-9a-z][0-9a-z]{0,10}))?-([1-9a-z][0-9a-z]{0,10})");
    private static final MessageId NOWHERE = new MessageId("", 0, 0);

    /** A malformed id names no message. */
    static MessageId parse(String id) {
        Matcher parts = FORM.matcher(id);
        if (!parts.matches()) {
            return NOWHERE;
        }
        long rootSeq = parts.group(2) == null ? 0 : Long.parseLong(parts.group(2), Character.MAX_RADIX);
        return new MessageId(parts.group(1), rootSeq, Long.parseLong(parts.group(3), Character.MAX_RADIX));
    }

    MessageId root() {
        return new MessageId(channelId, 0, rootSeq);
    }

    @Override
    public String toString() {
        String thread = rootSeq == 0 ? "" : "-" + Long.toString(rootSeq, Character.MAX_RADIX);
        return channelId + thread + "-" + Long.toString(seq, Character.MAX_RADIX);
    }
}
