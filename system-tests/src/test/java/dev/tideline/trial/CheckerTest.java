package dev.tideline.trial;

import static dev.tideline.trial.History.AUDITOR;
import static dev.tideline.trial.History.GUEST;
import static dev.tideline.trial.History.INSIDER;
import static dev.tideline.trial.History.Room.PRIVATE;
import static dev.tideline.trial.History.Room.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.trial.Checker.Kind;
import dev.tideline.trial.Checker.Violation;
import dev.tideline.trial.History.Act;
import dev.tideline.trial.History.Counts;
import dev.tideline.trial.History.Door;
import dev.tideline.trial.History.Item;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.MarkRead;
import dev.tideline.trial.History.Publish;
import dev.tideline.trial.History.Reading;
import dev.tideline.trial.History.Say;
import dev.tideline.trial.History.Write;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test adds one wrong thing to a sound history. The write with seq N is acknowledged at time 10 N. */
class CheckerTest {
    private final History history = new History();

    @BeforeEach
    void writeASoundHistory() {
        write(1, new Say(AUDITOR, PUBLIC, INSIDER), "e1");
        write(2, new Say(AUDITOR, PRIVATE, ""), "e2");
        write(3, new Door(true));
        write(4, new Say(INSIDER, PRIVATE, GUEST), "e4");
        write(5, new Door(false));
        write(7, new Publish(INSIDER), "e6", "e7");
        write(8, new MarkRead(INSIDER, PUBLIC));
    }

    @Test
    void aSoundHistoryPasses() {
        read(AUDITOR, 99, 1, 2, 4, 6, 7);
        read(GUEST, 45, 1, 4);
        read(GUEST, 55, 1);
        look(INSIDER, 75, 7, Map.of(PUBLIC, new Counts(1, 1), PRIVATE, new Counts(1, 0)));
        look(INSIDER, 75, 8, Map.of(PUBLIC, new Counts(0, 0), PRIVATE, new Counts(1, 0)));
        look(GUEST, 45, 4, Map.of(PUBLIC, new Counts(1, 0), PRIVATE, new Counts(1, 1)));
        look(GUEST, 55, 5, Map.of(PUBLIC, new Counts(1, 0)));
        assertThat(Checker.check(history)).isEmpty();
    }

    @Test
    void catchesHalfAnOperation() {
        read(INSIDER, 99, 1, 2, 4, 6);
        assertCaught(Kind.LOST);
    }

    @Test
    void catchesASeqThatWasGivenOutAgain() {
        write(7, new Say(AUDITOR, PUBLIC, ""), "other");
        assertCaught(Kind.LOST);
    }

    @Test
    void catchesAnEventDeliveredTwice() {
        read(INSIDER, 99, 1, 2, 2, 4, 6, 7);
        assertCaught(Kind.DOUBLED);
    }

    @Test
    void catchesAnOperationAppliedTwice() {
        read(INSIDER, 99, 1, 2, 4, 6, 7, 9);
        assertCaught(Kind.DOUBLED);
    }

    @Test
    void catchesEventsDeliveredOutOfOrder() {
        read(INSIDER, 99, 1, 4, 2, 6, 7);
        assertCaught(Kind.REORDERED);
    }

    @Test
    void catchesAWriteOrderedBeforeAnEarlierOne() {
        write(10, new MarkRead(GUEST, PUBLIC));
        history.writes().add(new Write(new MarkRead(AUDITOR, PUBLIC), 101, 102, 9, List.of()));
        assertCaught(Kind.REORDERED);
    }

    @Test
    void catchesAStaleRead() {
        look(INSIDER, 41, 3, Map.of());
        assertCaught(Kind.STALE_READ);
    }

    @Test
    void catchesAFalseResync() {
        history.readings().add(new Reading(GUEST, List.of(new Item(1, "e1", 99)), 1));
        assertCaught(Kind.FALSE_RESYNC);
    }

    @Test
    void catchesAMessageFromBeforeTheInvitation() {
        read(GUEST, 45, 1, 2, 4);
        assertCaught(Kind.LEAK);
    }

    @Test
    void catchesAMessageReplayedAfterTheRemoval() {
        read(GUEST, 55, 1, 4);
        assertCaught(Kind.LEAK);
    }

    @Test
    void catchesAnotherMembersBusinessEvent() {
        read(GUEST, 99, 1, 6);
        assertCaught(Kind.LEAK);
    }

    @Test
    void catchesAHiddenChannelInASnapshot() {
        look(GUEST, 55, 5, Map.of(PUBLIC, new Counts(1, 0), PRIVATE, new Counts(1, 1)));
        assertCaught(Kind.LEAK);
    }

    @Test
    void catchesAWrongCount() {
        look(INSIDER, 75, 7, Map.of(PUBLIC, new Counts(1, 0), PRIVATE, new Counts(1, 0)));
        assertCaught(Kind.WRONG_COUNT);
    }

    @Test
    void catchesARefusalThatNoRetryCures() {
        history.refusals().add("not_found: no such tenant");
        assertCaught(Kind.REFUSED);
    }

    private void write(long seq, Act act, String... ids) {
        history.writes().add(new Write(act, 10 * seq - 5, 10 * seq, seq, Arrays.asList(ids)));
    }

    private void read(String member, long askedAt, long... seqs) {
        List<Item> items = LongStream.of(seqs)
                .mapToObj(seq -> new Item(seq, "e" + seq, askedAt))
                .toList();
        history.readings().add(new Reading(member, items, 0));
    }

    private void look(String member, long askedAt, long head, Map<History.Room, Counts> counts) {
        history.looks().add(new Look(member, askedAt, head, counts));
    }

    private void assertCaught(Kind kind) {
        assertThat(Checker.check(history)).extracting(Violation::kind).containsExactly(kind);
    }
}
