package dev.tideline.trial;

import static dev.tideline.trial.History.AUDITOR;
import static dev.tideline.trial.History.GUEST;
import static dev.tideline.trial.History.INSIDER;
import static dev.tideline.trial.History.Room.PRIVATE;
import static dev.tideline.trial.History.Room.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.trial.Checker.Kind;
import dev.tideline.trial.Checker.Violation;
import dev.tideline.trial.History.Access;
import dev.tideline.trial.History.Act;
import dev.tideline.trial.History.Count;
import dev.tideline.trial.History.Counts;
import dev.tideline.trial.History.Door;
import dev.tideline.trial.History.Erase;
import dev.tideline.trial.History.Item;
import dev.tideline.trial.History.Logged;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.MarkRead;
import dev.tideline.trial.History.Publish;
import dev.tideline.trial.History.Put;
import dev.tideline.trial.History.Reading;
import dev.tideline.trial.History.Say;
import dev.tideline.trial.History.Way;
import dev.tideline.trial.History.Write;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
        history.writes().add(new Write(new MarkRead(GUEST, PUBLIC), 65, 70, 7, List.of()));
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
        log(9, "", "other");
        history.writes().add(new Write(new MarkRead(GUEST, PUBLIC), 95, 100, 10, List.of()));
        log(10, "", "last");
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
        history.readings().add(new Reading(GUEST, Way.FEED, List.of(new Item(1, "e1", "a.b", 99, 99)), 1, false));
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
    void catchesALeakInADeliveryThatWasRefused() {
        history.sightings().add(new Reading(GUEST, Way.WEBHOOK, List.of(new Item(4, "e4", "a.b", 55, 56)), 0, false));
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

    @Test
    void catchesTwoAppendsOnOneCondition() {
        write(9, new Count(1), "e9");
        write(10, new Count(1), "e10");
        assertCaught(Kind.BROKEN_CONDITION);
    }

    @Test
    void catchesAConditionThatWasRefusedForNothing() {
        write(9, new Count(1), "e9");
        history.conflicts().addAll(List.of(8L, 9L));
        assertCaught(Kind.BROKEN_CONDITION);
    }

    @Test
    void catchesAWorkspacesEventAfterTheRevocation() {
        write(9, new Count(1), "e9");
        write(10, new Access(true));
        write(11, new Access(false));
        read(GUEST, 105, 1, 9);
        read(GUEST, 115, 1, 9);
        assertCaught(Kind.LEAK);
    }

    @Test
    void catchesAnAnswerThatWasNeverCommitted() {
        history.topic().removeIf(record -> record.seq() == 5);
        assertCaught(Kind.LOST);
    }

    @Test
    void catchesAnAnswerThatWasCommittedAsSomethingElse() {
        history.writes().add(new Write(new Publish(GUEST), 85, 90, 9, List.of("e9")));
        log(9, "other", "r9");
        assertCaught(Kind.FORKED);
    }

    @Test
    void catchesADeliveryThatWasCommittedAsSomethingElse() {
        history.readings().add(new Reading(GUEST, Way.FEED, List.of(new Item(1, "e1", "c.d", 99, 99)), 0, false));
        assertCaught(Kind.FORKED);
    }

    @Test
    void catchesAnEventWithoutAnIdThatWasAppliedTwice() {
        log(9, "", "first attempt");
        write(10, new Put());
        assertCaught(Kind.DOUBLED);
    }

    @Test
    void catchesAnEventWithoutAnIdThatAFollowerMissed() {
        read(GUEST, 99, 1);
        history.readings()
                .add(new Reading(
                        GUEST,
                        Way.FEED,
                        List.of(new Item(1, "e1", "a.b", 99, 99), new Item(5, "", "a.b", 99, 99)),
                        0,
                        true));
        assertCaught(Kind.LOST);
    }

    @Test
    void catchesAnErasureThatNeverReachedKafka() {
        write(9, new Erase("e6"));
        assertCaught(Kind.NOT_ERASED);
    }

    private void log(long seq, String objectId, String requestId) {
        history.topic().add(new Logged(seq, "a.b", 0, requestId, objectId, false));
    }

    private void write(long seq, Act act, String... ids) {
        List<String> logged = ids.length == 0 ? List.of("") : List.of(ids);
        IntStream.range(0, logged.size())
                .forEach(index -> log(seq - logged.size() + 1 + index, logged.get(index), "r" + seq));
        history.writes().add(new Write(act, 10 * seq - 5, 10 * seq, seq, Arrays.asList(ids)));
    }

    private void read(String member, long askedAt, long... seqs) {
        List<Item> items = LongStream.of(seqs)
                .mapToObj(seq -> new Item(seq, "e" + seq, "a.b", askedAt, askedAt))
                .toList();
        history.readings().add(new Reading(member, Way.FEED, items, 0, false));
    }

    private void look(String member, long askedAt, long head, Map<History.Room, Counts> counts) {
        history.looks().add(new Look(member, askedAt, head, counts));
    }

    private void assertCaught(Kind kind) {
        assertThat(Checker.check(history)).extracting(Violation::kind).containsExactly(kind);
    }
}
