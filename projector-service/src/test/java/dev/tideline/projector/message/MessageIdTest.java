package dev.tideline.projector.message;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;

class MessageIdTest {
    private static final long MAX_SEQ = (1L << 48) - 1;

    @Property(seed = "1")
    void readsWhatItWrites(
            @ForAll @LongRange(max = MAX_SEQ) long rootSeq, @ForAll @LongRange(min = 1, max = MAX_SEQ) long seq) {
        MessageId id = new MessageId("c0abc", rootSeq, seq);

        assertThat(MessageId.parse(id.toString())).isEqualTo(id);
    }

    /** A second spelling would be stored as a reply's {@code thread_root_id}, and match no root. */
    @Property(tries = 5000, seed = "1")
    void anyOtherTextNamesNoMessage(
            @ForAll @Chars({'0', '1', 'z', 'z', '-', '-', 'Z', '\u0661'}) @StringLength(max = 30) String text) {
        MessageId id = MessageId.parse(text);

        assertThat(id.channelId().isEmpty() || id.toString().equals(text)).isTrue();
    }

    @Example
    void aSeqTooLargeForALongNamesNoMessage() {
        assertThat(MessageId.parse("c1-" + "z".repeat(13)).channelId()).isEmpty();
    }
}
