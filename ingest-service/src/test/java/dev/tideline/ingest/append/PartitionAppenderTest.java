package dev.tideline.ingest.append;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import dev.tideline.internal.JobId;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import dev.tideline.internal.ReplyBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class PartitionAppenderTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final List<String> sentKeys = new ArrayList<>();
    private final List<Integer> sentSizes = new ArrayList<>();
    private List<PendingOperation> lastSent;
    private final PartitionAppender appender =
            new PartitionAppender(new FairQueue(1 << 30, 1 << 30), TIMEOUT, (key, operations) -> {
                sentKeys.add(key);
                sentSizes.add(operations.size());
                lastSent = operations;
            });

    @Test
    void whatArrivesDuringABatchMakesUpTheNext() {
        List<CompletableFuture<Reply>> calls = List.of(offer(1), offer(1), offer(1));
        assertThat(sentSizes).containsExactly(1);

        reply(0, 0, true, 7);
        reply(1, 0, true, 8, 9);

        assertThat(sentSizes).containsExactly(1, 2);
        assertThat(calls).map(call -> call.join().getResponse().getSeq()).containsExactly(7L, 8L, 9L);
    }

    @Test
    void aSecondBatchGoesOutOnceItIsWorthATripButNoThird() {
        Stream.of(1, 10_000, 10_000, 3_000_000).forEach(this::offer);

        assertThat(sentSizes).containsExactly(1, 2);
    }

    @Test
    void aProbeShowsThatAReplyWasLostAndFreesThePartition() {
        CompletableFuture<Reply> unanswered = offer(1);
        CompletableFuture<Reply> behind = offer(1);

        appender.checkOverdue(after(Duration.ofSeconds(2)));
        assertThat(sentSizes).containsExactly(1, 0);
        reply(1, 0, true);
        assertUnknown(unanswered, "answer was lost");

        reply(0, 0, true, 1);
        reply(2, 0, true, 2);
        assertThat(behind.join().getResponse().getSeq()).isEqualTo(2);
    }

    @Test
    void aSlowReplyStillCountsAndUnansweredProbesHoldNothingUp() {
        CompletableFuture<Reply> slow = offer(1);
        appender.checkOverdue(after(Duration.ofSeconds(2)));
        appender.checkOverdue(after(Duration.ofSeconds(4)));
        CompletableFuture<Reply> behind = offer(1);

        reply(0, 0, true, 1);
        reply(3, 0, true, 2);

        assertThat(List.of(slow, behind))
                .map(call -> call.join().getResponse().getSeq())
                .containsExactly(1L, 2L);
    }

    @Test
    void aLostPartOfAReplyFailsOnlyItsOwnOperations() {
        offer(1);
        List<CompletableFuture<Reply>> calls = List.of(offer(1), offer(1), offer(1));
        reply(0, 0, true, 1);

        reply(1, 0, false, 2);
        reply(1, 2, true, 4);

        assertThat(calls.get(0).join().getResponse().getSeq()).isEqualTo(2);
        assertUnknown(calls.get(1), "answer was lost");
        assertThat(calls.get(2).join().getResponse().getSeq()).isEqualTo(4);
    }

    @Test
    void afterTheTimeoutEveryCallerIsTold() {
        List<CompletableFuture<Reply>> calls = List.of(offer(1), offer(1));

        appender.checkOverdue(after(TIMEOUT.plusSeconds(1)));

        calls.forEach(call -> assertUnknown(call, "did not answer in time"));
    }

    @Test
    void aQuietTenantGoesAloneAfterALargeOperation() {
        Stream.of(3_000_000, 3_000_000, 3_000_000).forEach(this::offer);
        offer("quiet", 1);
        reply(0, 0, true, 1);

        assertThat(sentSizes).containsExactly(1, 1);
        assertThat(lastSent).map(PendingOperation::tenant).containsExactly("quiet");
    }

    @Test
    void theFirstTenantThatABatchHadNoRoomForLeadsTheNext() {
        offer(1);
        Stream.of("costly", "costly", "quiet").forEach(tenant -> offer(tenant, 1));
        reply(0, 0, true, 1);
        Reply.Builder deferred = Reply.newBuilder().setDeferred(true);
        reply(
                1,
                ReplyBatch.newBuilder()
                        .addReplies(Reply.getDefaultInstance())
                        .addReplies(deferred)
                        .addReplies(deferred));

        assertThat(lastSent).map(PendingOperation::tenant).containsExactly("quiet", "costly");
    }

    @Test
    void aTenantThatWaitsForItsJobShutsNobodyOut() {
        offer("held", 600_000);
        offer("quiet", 1);
        reply(0, ReplyBatch.newBuilder().addReplies(Reply.newBuilder().setDeferred(true)));

        assertThat(lastSent).map(PendingOperation::tenant).startsWith("quiet");
    }

    @Test
    void aDeferredOperationGoesAgainAndAJobIsAwaited() throws IOException {
        CompletableFuture<Reply> call = offer(100);
        JobId job = JobId.newBuilder().setNumber(7).build();

        reply(0, ReplyBatch.newBuilder().addReplies(Reply.newBuilder().setDeferred(true)));
        assertThat(lastSent.get(0).operation().size()).isEqualTo(100);
        reply(1, ReplyBatch.newBuilder().addReplies(Reply.newBuilder().setRunningJob(job)));
        assertThat(Operation.parseFrom(lastSent.get(0).operation()).getAwaitedJob())
                .isEqualTo(job);
        assertThat(call).isNotDone();

        reply(2, 0, true, 9);
        assertThat(call.join().getResponse().getSeq()).isEqualTo(9);
    }

    @Test
    void jobsAreKeptMovingWithNoCallerFromTheStartUntilNoneIsLeft() {
        appender.checkOverdue(after(Duration.ofSeconds(2)));
        reply(0, ReplyBatch.newBuilder().setJobsPending(true));
        reply(1, ReplyBatch.newBuilder());
        appender.checkOverdue(after(Duration.ofSeconds(2)));

        assertThat(sentSizes).containsExactly(0, 0);
    }

    @Test
    void jobsAreTakenOverFromAnIngestThatHasGoneQuiet() {
        appender.onReplies(
                "another/1", ReplyBatch.newBuilder().setLast(true).build().toByteArray());
        appender.checkOverdue(after(Duration.ofSeconds(2)));
        appender.onReplies(
                "another/2",
                ReplyBatch.newBuilder()
                        .setLast(true)
                        .setJobsPending(true)
                        .build()
                        .toByteArray());
        appender.checkOverdue(after(Duration.ZERO));
        assertThat(sentSizes).isEmpty();

        appender.checkOverdue(after(Duration.ofSeconds(2)));
        assertThat(sentSizes).containsExactly(0);
    }

    private void reply(int batch, ReplyBatch.Builder replies) {
        appender.onReplies(sentKeys.get(batch), replies.setLast(true).build().toByteArray());
    }

    @CanIgnoreReturnValue
    private CompletableFuture<Reply> offer(int bytes) {
        return offer("acme", bytes);
    }

    @CanIgnoreReturnValue
    private CompletableFuture<Reply> offer(String tenant, int bytes) {
        return Mono.<Reply>create(caller ->
                        appender.offer(new PendingOperation(tenant, ByteString.copyFrom(new byte[bytes]), 0, caller)))
                .toFuture();
    }

    private void reply(int batch, int firstIndex, boolean last, long... seqs) {
        ReplyBatch.Builder replies =
                ReplyBatch.newBuilder().setFirstIndex(firstIndex).setLast(last);
        for (long seq : seqs) {
            replies.addRepliesBuilder().getResponseBuilder().setSeq(seq);
        }
        appender.onReplies(sentKeys.get(batch), replies.build().toByteArray());
    }

    private static long after(Duration time) {
        return System.nanoTime() + time.toNanos();
    }

    private static void assertUnknown(CompletableFuture<Reply> call, String cause) {
        assertThat(call)
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withMessageContainingAll(cause, "retry it with the same Idempotency-Key");
    }

    @Test
    void anEmptyBatchGoesBetweenTwoLargeOperations() {
        Stream.of(3_000_000, 3_000_000).forEach(this::offer);
        reply(0, 0, true, 1);
        offer("quiet", 1);
        assertThat(sentSizes).containsExactly(1, 0);

        reply(1, 0, true);
        assertThat(sentSizes).hasSize(3);
    }

    @Test
    void theNextLargeOperationGoesOutWhenTheEmptyBatchIsNotAnswered() {
        Stream.of(3_000_000, 3_000_000).forEach(this::offer);
        reply(0, 0, true, 1);
        appender.checkOverdue(after(Duration.ofSeconds(2)));
        assertThat(sentSizes).containsExactly(1, 0, 1);
    }
}
