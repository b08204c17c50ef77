package dev.tideline.gateway.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.PackedBytes;
import dev.tideline.gateway.store.Scan;
import dev.tideline.gateway.store.ScratchStore;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.internal.ChannelAccess;
import dev.tideline.internal.View;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Change;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.Event;
import dev.tideline.v1.Message;
import dev.tideline.v1.MessageChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.lifecycle.BeforeTry;

class PartitionLogTest extends ScratchStore {
    private static final String TENANT = "acme";
    private static final String EPOCH = "aaaaaaaaaa000000";
    private static final String RENEWED = "aaaaaaaaaa111111";
    private static final String REBORN = "bbbbbbbbbb000000";

    private long capacity = 1L << 30;
    private final SharedBudget calls = new SharedBudget("memory", () -> capacity);
    private PartitionLog partition;

    @BeforeTry
    void open() {
        partition = new PartitionLog(store, "topic", 0, calls);
    }

    @Example
    void aRedactionFillsTheGapThatCompactionLeft() {
        append(EPOCH, 1, 2, 4, 5);
        assertThat(log().floor()).isEqualTo(4);

        redact(EPOCH, 3);
        append(EPOCH, 6);

        assertThat(texts()).containsExactly("1", "2", "", "4", "5", "6");
    }

    @Example
    void aLoneRedactionDoesNotPassForTheStartOfTheLog() {
        append(EPOCH, 6);
        redact(EPOCH, 2);
        append(EPOCH, 7);
        open();

        assertThat(texts()).containsExactly("6", "7");
        assertThat(log().hasSince(2, 0)).isFalse();
    }

    @Example
    void aRedactionAfterRetentionTookItsOrderIsNotTheHeadForLong() {
        redact(EPOCH, 2);
        append(EPOCH, 7);

        assertThat(texts()).containsExactly("7");
    }

    @Example
    void anEventThatComesTwiceIsKeptOnceAndStaysErased() {
        append(EPOCH, 1, 2);
        erase(3, Erasure.newBuilder().addSeqs(1));
        append(EPOCH, 1, 2, 4);

        assertThat(texts()).containsExactly("", "2", "3", "4");
    }

    @Example
    void anErasureHoldsBeforeItsBlocksAreRewrittenAndEndsAfterARestart() {
        String wide = "w".repeat(2 * Block.WIDE_BYTES);
        take(
                List.of(saying(1, "m1", wide), saying(2, "m2", wide), saying(3, "m2", "short"), saying(4, "m3", wide)),
                false);
        erase(5, Erasure.newBuilder().addSeqs(1));
        take(
                List.of(saying(6, "m2", "").toBuilder()
                        .setErasure(Erasure.newBuilder().setMessageId("m2"))
                        .build()),
                false);
        List<String> left = List.of("", "", "", wide, "5", "");
        assertThat(texts()).isEqualTo(left);
        assertThat(storedBytes()).isGreaterThan(3 * wide.length());

        open();
        assertThat(texts()).isEqualTo(left);
        while (partition.eraseOneBlock()) {
            assertThat(texts()).isEqualTo(left);
        }

        assertThat(storedBytes()).isLessThan(2 * wide.length());
        open();
        assertThat(partition.eraseOneBlock()).isFalse();
    }

    @Example
    void aFilteredReaderIsWokenByAChannelThatItGainsBetweenTwoOfItsMessages() {
        append(EPOCH, 1);
        Selection messages = new Selection(
                selection("al", View.newBuilder().setMemberNumber(1)).view(),
                TypePatterns.parse("types", List.of("message.*")),
                false,
                "",
                "");
        Watch watch = log().watchers().add(messages, 1, () -> {});

        take(List.of(saying(2, "m1", "hidden"), gaining(3, "c"), saying(4, "m2", "seen")), false);

        assertThat(watch.look().firstPending()).isEqualTo(4);
    }

    @Example
    void readersWhoseAccessOutgrowsTheTenantsShareAreEnded() {
        capacity = 100_000;
        append(EPOCH, 1);
        Watch watch = watch();

        take(LongStream.range(2, 1000).mapToObj(seq -> gaining(seq, "c" + seq)).toList(), false);

        assertThat(watch.look().ending().code()).isEqualTo(Code.RESOURCE_EXHAUSTED);
        assertThat(calls.used()).isZero();
    }

    @Example
    void aGapInTheLogEndsStreamsWhoseAccessItMayHaveChanged() {
        append(EPOCH, 1, 2);
        Watch watch = watch();
        append(EPOCH, 4);
        assertThat(watch.look().ending().code()).isEqualTo(Code.UNAVAILABLE);
    }

    @Example
    void readersShareTheChannelsThatAllSeeAndGiveTheirMemoryBack() {
        append(EPOCH, 1);
        List<Watch> watches = new ArrayList<>();
        for (int number = 1; number <= 1000; number++) {
            // Each joined at another time, after some of the channels and before the others.
            View.Builder view = View.newBuilder().setMemberNumber(number).setJoinedSeq(number);
            for (int channel = 0; channel < 2000; channel++) {
                view.addChannelsBuilder().setChannelId("c" + channel).setStartSeq(Math.max(number, channel));
            }
            watches.add(watch("m" + number, view));
        }
        assertThat(calls.used() / watches.size()).isBetween(1L, 1536L);
        assertThat(watches.get(499).selection().view().accessStart("c100")).isEqualTo(500);
        assertThat(watches.get(499).selection().view().accessStart("c700")).isEqualTo(700);

        watches.forEach(Watch::cancel);
        assertThat(calls.used()).isZero();
    }

    @Example
    void aRestartKeepsTheOffsetAndAnotherTopicDoesNot() {
        append(EPOCH, 1, 2);
        long offset = partition.nextOffset();
        open();
        assertThat(partition.nextOffset()).isEqualTo(offset);
        assertThat(texts()).containsExactly("1", "2");

        partition = new PartitionLog(store, "another topic", 0, calls);

        assertThat(partition.nextOffset()).isEqualTo(PartitionLog.FROM_THE_START);
        assertThat(log()).isNull();
    }

    @Example
    void backfillAddsWhatRetentionTookAndWakesNobody() {
        append(EPOCH, 4, 5);
        Watch watch = watch();
        assertThat(log().needsBackfill(4)).isTrue();

        assertThat(backfill(EPOCH, 5, 2, 3, 4, 5)).isTrue();

        assertThat(texts()).containsExactly("2", "3", "4", "5");
        assertThat(log().needsBackfill(4)).isFalse();
        assertThat(watch.look().firstPending()).isEqualTo(Watch.NOTHING);
    }

    @Example
    void anOrderThatComesOnlyByBackfillIsCarriedOut() {
        append(EPOCH, 1, 3);
        Envelope order = event(EPOCH, 2).toBuilder()
                .setErasure(Erasure.newBuilder().addSeqs(1))
                .build();

        assertThat(partition.backfill(TENANT, EPOCH, 3, encoded(List.of(order))))
                .isTrue();
        assertThat(texts()).containsExactly("", "2", "3");
    }

    @Example
    void backfillFromBeforeAnErasureIsTurnedDown() {
        append(EPOCH, 2);
        erase(3, Erasure.newBuilder().addSeqs(1));

        assertThat(backfill(EPOCH, 2, 1, 2)).isFalse();
        assertThat(texts()).containsExactly("2", "3");
    }

    @Example
    void backfillFromADeletedTenantLeavesItsSuccessorAlone() {
        append(EPOCH, 2);
        erase(3, Erasure.newBuilder().setWholeTenant(true));
        append(REBORN, 1);

        assertThat(backfill(EPOCH, 2, 1, 2)).isFalse();
        assertThat(log().epoch()).isEqualTo(REBORN);
    }

    @Example
    void aRenewedEpochEndsStreamsAndRenamesHistory() {
        append(EPOCH, 1, 2);
        Watch watch = watch();

        append(RENEWED, 3);

        assertThat(watch.look().ending().code()).isEqualTo(Code.UNAVAILABLE);
        assertThat(partition.holds(TENANT, EPOCH, 1)).isFalse();
        assertThat(texts()).containsExactly("1", "2", "3");
        Block block = log().blocks().block(0);
        assertThat(Wire.decode(Change.parser(), block.bytes(), block.itemOffset(1), block.itemLength(1))
                        .getId())
                .isEqualTo(new EventId(RENEWED, 1).toString());
    }

    @Example
    void aSeqThatIsUsedAgainAfterARestoreIsAFork() {
        append(EPOCH, 1, 2, 3);

        assertThatThrownBy(() -> append(RENEWED, 2)).isInstanceOf(PartitionLog.Forked.class);
    }

    @Example
    void aTenantThatIsMadeAgainHasNothingOfItsFormerLife() {
        append(EPOCH, 1, 2, 3);
        Watch watch = watch();
        erase(4, Erasure.newBuilder().setWholeTenant(true));
        assertThat(watch.look().ending().code()).isEqualTo(Code.NOT_FOUND);

        append(REBORN, 1);
        redact(EPOCH, 2);
        open();

        assertThat(texts()).containsExactly("1");
        assertThat(log().blocks().block(0).route(3)).isNull();
    }

    @Example
    void trimmingRaisesTheFloorForGood() {
        append(EPOCH, LongStream.rangeClosed(1, 200).toArray());

        partition.trim(log(), 199);
        open();

        assertThat(texts()).containsExactly("199", "200");
        assertThat(log().blocks().block(0).route(1)).isNull();
    }

    @Example
    void theWindowStartsAtTheFirstEventCommittedInIt() {
        append(EPOCH, LongStream.rangeClosed(3, 200).toArray());

        for (long sinceMs = 0; sinceMs <= 2010; sinceMs++) {
            assertThat(log().firstSince(sinceMs, 200)).isEqualTo(Math.max(3, (sinceMs + 9) / 10));
        }
    }

    private TenantLog log() {
        return partition.tenant(TENANT);
    }

    private Watch watch() {
        return watch("al", View.newBuilder().setMemberNumber(1));
    }

    private Watch watch(String subject, View.Builder view) {
        return log().watchers().add(selection(subject, view), log().head(), () -> {});
    }

    private static Selection selection(String subject, View.Builder view) {
        return new Selection(
                new ReaderView(Caller.newBuilder().setSubject(subject).build(), view.build()),
                TypePatterns.ALL,
                true,
                "",
                "");
    }

    /** Of the tenant's blocks, unpacked. */
    private int storedBytes() {
        AtomicInteger bytes = new AtomicInteger();
        store.scan(
                log().blocks().space().tag('b'),
                (key, packed) -> bytes.addAndGet(PackedBytes.unpack(packed).length) > 0);
        return bytes.get();
    }

    private static Envelope gaining(long seq, String channel) {
        return event(EPOCH, seq).toBuilder()
                .setType("channel.created")
                .setAudience(Audience.newBuilder()
                        .setKind(Audience.Kind.KIND_CHANNEL_SUBSET)
                        .setChannelId(channel)
                        .setMemberNumbers(MemberSets.write(MemberSets.of(List.of(1)))))
                .build();
    }

    private static Envelope saying(long seq, String id, String text) {
        Envelope.Builder event = event(EPOCH, seq).toBuilder();
        event.getAudienceBuilder().setKind(Audience.Kind.KIND_CHANNEL).setChannelId("c");
        event.getMessageBuilder().getMessageBuilder().setId(id).setText(text);
        return event.build();
    }

    private void append(String epoch, long... seqs) {
        take(events(epoch, seqs), false);
    }

    private void redact(String epoch, long seq) {
        take(List.of(Erasures.strip(event(epoch, seq))), true);
    }

    private void erase(long seq, Erasure.Builder order) {
        take(List.of(event(EPOCH, seq).toBuilder().setErasure(order).build()), false);
    }

    private boolean backfill(String epoch, long snapshotSeq, long... seqs) {
        return partition.backfill(TENANT, epoch, snapshotSeq, encoded(events(epoch, seqs)));
    }

    private static List<EncodedEnvelope> encoded(List<Envelope> events) {
        return events.stream()
                .map(event -> EncodedEnvelope.of(event.toByteArray()))
                .toList();
    }

    private void take(List<Envelope> events, boolean redaction) {
        partition.append(
                encoded(events.stream()
                        .map(event -> event.toBuilder().setRedacted(redaction).build())
                        .toList()),
                partition.nextOffset() + 10);
    }

    /** Of the events from the floor to the head. Each was sent with its seq as its text. */
    private List<String> texts() {
        View.Builder view = View.newBuilder()
                .setMemberNumber(1)
                .addChannels(ChannelAccess.newBuilder().setChannelId("c"));
        List<String> texts = new ArrayList<>();
        Scan.walk(
                log().blocks(),
                selection("al", view),
                log().floor(),
                log().head(),
                1,
                (block, slot) -> texts.add(
                        Wire.decode(Event.parser(), block.bytes(), block.eventOffset(slot), block.eventLength(slot))
                                .getMessageCreated()
                                .getText()));
        return texts;
    }

    private static List<Envelope> events(String epoch, long... seqs) {
        return Arrays.stream(seqs).mapToObj(seq -> event(epoch, seq)).toList();
    }

    private static Envelope event(String epoch, long seq) {
        return Envelope.newBuilder()
                .setTenant(TENANT)
                .setEpoch(epoch)
                .setSeq(seq)
                .setAtMs(10 * seq + (epoch.equals(REBORN) ? 10_000 : 0))
                .setType("message.created")
                .setAudience(Audience.newBuilder().setKind(Audience.Kind.KIND_EVERYONE))
                .setMessage(MessageChange.newBuilder()
                        .setMessage(Message.newBuilder().setText(Long.toString(seq))))
                .build();
    }
}
