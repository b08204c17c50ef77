package dev.tideline.gateway.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.log.ScratchLog;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.internal.TailChunk;
import dev.tideline.internal.ViewQuery;
import dev.tideline.transport.capacity.Workers;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

class ConsistencyTest {
    private static final Query READ =
            Query.newBuilder().setCaller(ScratchLog.STAFF).build();
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @AutoClose
    private final ScratchLog log = ScratchLog.serving();

    @AutoClose
    private final Workers workers = new Workers();

    private final BlockingQueue<Question> questions = new LinkedBlockingQueue<>();
    private final Consistency consistency = new Consistency(
            query -> Mono.create(sink -> questions.add(new Question(query, sink))),
            log.local,
            new LogEnd(log.admin),
            workers,
            log.capacity.responses(),
            ScratchLog.WINDOWS,
            Clock.systemUTC());

    private record Question(Query query, MonoSink<Answer> asker) {}

    @Test
    void aReadOfStateDoesNotWaitForTheLog() throws InterruptedException {
        log.append(1, 1);
        CompletableFuture<Answer> read = consistency.read(READ).toFuture();
        answer(at(2));
        assertThat(read).isCompletedWithValue(at(2).build());
    }

    @Test
    void eventsThatAreNotCommittedAreWaitedForAndNeverTakenFromTheTail() throws InterruptedException {
        log.append(1, 1);
        log.topicEnd.set(1);
        CompletableFuture<Consistency.Position> position = position();
        answer(at(2));

        assertThat(answer(at(2)).hasView()).as("it asks for the view again").isTrue();
        assertThat(position).isNotDone();
        log.append(2, 2);
        assertThat(position)
                .succeedsWithin(PATIENCE)
                .extracting(Consistency.Position::seq)
                .isEqualTo(2L);
    }

    @Test
    void aProjectorThatHasMovedIsAskedAgain() throws InterruptedException {
        CompletableFuture<Answer> read = consistency.read(READ).toFuture();

        answer(Answer.newBuilder().setMovedTo("").setCommitted(true));
        answer(at(1).setCommitted(true)
                .setFailure(Code.PERMISSION_DENIED.because("not yours").toFailure()));

        assertThat(read).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("not yours");
    }

    @Test
    void aPositionWaitsForALaggingLog() throws InterruptedException {
        log.append(1, 1);
        log.topicEnd.set(3);
        CompletableFuture<Consistency.Position> position = position();

        answer(at(3).setCommitted(true));
        log.append(2, 2);
        assertThat(position).isNotDone();
        log.append(3, 3);

        assertThat(position)
                .succeedsWithin(PATIENCE)
                .extracting(found -> found.log().head())
                .isEqualTo(3L);
        assertThat(questions).isEmpty();
    }

    @Test
    void whatTheTopicHasLostComesFromTheTailUpToTheCommittedSeq() throws InterruptedException {
        CompletableFuture<Consistency.Position> position = position();

        answer(at(2).setCommitted(true));
        assertThat(answer(tail(1, 2, 3)).getTail().getAfterSeq()).isZero();
        assertThat(answer(tail(3)).getTail().getAfterSeq()).isEqualTo(2);

        assertThat(position).succeedsWithin(PATIENCE);
        assertThat(List.of(log.tenant().floor(), log.tenant().head())).containsExactly(1L, 2L);
    }

    @Test
    void anExpiredTokenAsksNothing() {
        Query late = READ.toBuilder()
                .setCaller(ScratchLog.STAFF.toBuilder().setExpiresAtMs(1))
                .build();

        assertThat(consistency.read(late).toFuture())
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .withMessageContaining("expired");
        assertThat(questions).isEmpty();
    }

    private CompletableFuture<Consistency.Position> position() {
        return consistency
                .position(ScratchLog.STAFF, ViewQuery.getDefaultInstance())
                .toFuture();
    }

    private Query answer(Answer.Builder answer) throws InterruptedException {
        Question question = questions.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        question.asker().success(answer.build());
        return question.query();
    }

    private static Answer.Builder at(long seq) {
        return Answer.newBuilder().setEpoch(ScratchLog.EPOCH).setSeq(seq);
    }

    private static Answer.Builder tail(long... seqs) {
        return at(3).setCommitted(true)
                .setResult(TailChunk.newBuilder()
                        .addAllEvents(Arrays.stream(seqs)
                                .mapToObj(seq -> ScratchLog.event(seq).toByteString())
                                .toList())
                        .build()
                        .toByteString());
    }
}
