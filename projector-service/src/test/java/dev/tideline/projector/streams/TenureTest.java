package dev.tideline.projector.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Operation;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Projectors that start, stall, crash and stop over one log of operations and its committed state. */
class TenureTest {
    private static final Query READ = Calls.query(Calls.STAFF, "GetServerInfo", "");

    private final List<OperationBatch> log = new ArrayList<>();
    private MemoryStore committed = new MemoryStore();
    private int committedOffset;

    private final class Run {
        final MemoryStore store = committed.copy();
        final Map<String, Engine.Outcome> answers = new LinkedHashMap<>();
        final Tenure tenure;
        int offset = committedOffset;
        boolean stopping;

        Run(int rules, boolean acceptsLoss) {
            tenure = new Tenure(
                    0,
                    new Engine(store, 1, 10, 0, Engine.SLICE_BYTES),
                    new Tenure.Terms(rules, acceptsLoss, () -> stopping, answers::put));
            log.add(tenure.handover());
        }

        Run(int rules) {
            this(rules, false);
        }

        Run poll() {
            for (; offset < log.size(); offset++) {
                if (log.get(offset) != null) {
                    var unused = tenure.run(offset, log.get(offset), 1000L * offset);
                }
            }
            return this;
        }

        Run commit() {
            committed = store.copy();
            committedOffset = offset;
            tenure.committed();
            return this;
        }

        void stop() {
            stopping = true;
            CompletableFuture<Void> left = tenure.left();
            log.add(tenure.handover());
            assertThat(left).isNotDone();
            poll().commit();
            assertThat(left).isDone();
        }

        Answer read() {
            return tenure.ask(engine -> engine.ask(READ));
        }
    }

    private Run first;

    @BeforeEach
    void start() {
        append("create", Calls.operation(Calls.STAFF, "CreateTenant", ""));
        first = new Run(1).poll().commit();
    }

    @Test
    void anOpenTenureAnswersWritesAndReadsAheadOfTheCommit() {
        publish("a");
        assertThat(first.poll().answers).containsKey("a");
        assertThat(first.read().getSeq()).isEqualTo(2);
        assertThat(first.tenure.committedOffset())
                .as("the operation must be kept")
                .isEqualTo(log.size() - 1);
    }

    @Test
    void aSuccessorAnswersNothingUntilItHasPassedAllThatWasAcknowledged() {
        publish("a");
        publish("b");
        first.poll();
        Run second = new Run(1);
        assertThat(second.read()).isNull();

        var unused = second.tenure.run(second.offset, log.get(second.offset), 1000L * second.offset++);
        assertThat(second.commit().read()).isNull();
        assertThat(second.poll().read()).isNull();

        assertThat(second.commit().read().getSeq()).isEqualTo(3);
        assertThat(second.answers)
                .containsEntry("a", first.answers.get("a"))
                .containsEntry("b", first.answers.get("b"));
    }

    @Test
    void aStalledProjectorRepeatsTheSameBytesAndFallsSilentAtTheHandover() {
        publish("before");
        Run second = new Run(1).poll().commit();
        publish("after");
        second.poll();

        assertThat(first.poll().answers)
                .containsEntry("before", second.answers.get("before"))
                .doesNotContainKey("after");
        assertThat(first.read()).isNull();
    }

    @Test
    void aReadWaitsForTheEndOfTheLog() {
        publish("a");
        CompletableFuture<Void> reached = first.tenure.reaching(log.size());
        assertThat(reached).isNotDone();
        first.poll();
        assertThat(reached).isDone();
        assertThat(first.tenure.reaching(log.size())).isDone();
    }

    @Test
    void otherRulesWaitForTheEarlierBuildToStopCleanly() {
        publish("a");
        first.poll();
        Run upgraded = new Run(2);
        assertThatThrownBy(upgraded::poll)
                .isInstanceOf(SetupProblem.class)
                .hasMessageContaining("run the earlier build once");
        assertThat(upgraded.answers).isEmpty();

        new Run(1).poll().commit().stop();
        publish("b");
        assertThat(new Run(2).poll().commit().read().getSeq()).isEqualTo(3);
    }

    @Test
    void otherRulesTakeOverAfterACrashThatLeftNothingUncommitted() {
        assertThat(new Run(2).poll().commit().read().getSeq()).isEqualTo(1);
    }

    @Test
    void aStoppingProjectorAnswersOnlyWhatItHasCommitted() {
        first.stop();
        publish("a");
        assertThat(first.poll().answers).doesNotContainKey("a");
        assertThat(first.commit().answers).containsKey("a");
    }

    @Test
    void aMissingOperationIsFatalUnlessTheLossIsAcceptedUnderNewEpochs() {
        String epoch = first.read().getEpoch();
        log.add(null);
        publish("a");
        assertThatThrownBy(new Run(1)::poll)
                .isInstanceOf(SetupProblem.class)
                .hasMessageContaining("lacks offsets 2 to 2");

        assertThat(new Run(1, true).poll().commit().read().getEpoch()).isNotEqualTo(epoch);
    }

    @Test
    void whatWasRunIsSkippedWhenKafkaHasForgottenTheOffset() {
        publish("a");
        first.poll().commit();
        committedOffset = 0;
        assertThat(new Run(1).poll().commit().read().getSeq()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void aTopicThatWasMadeAgainIsFatal(int batchesSince) {
        log.clear();
        committedOffset = 0;
        IntStream.range(0, batchesSince).forEach(number -> publish("new" + number));
        assertThatThrownBy(new Run(1)::poll).hasMessageContaining("is not the one that the state was made from");
    }

    @Test
    void anUnexpectedFailureAndAllAfterItWaitForTheCommit() {
        publish("unlucky");
        publish("next");
        first.store.failNextRead = true;

        assertThat(first.poll().answers).doesNotContainKeys("unlucky", "next");
        assertThat(first.read()).isNull();
        assertThat(first.commit().answers.get("unlucky").replies().get(0).hasFailure())
                .isTrue();
    }

    @Test
    void whatMayHaveBeenAnsweredIsNeverSetAside() {
        publish("a");
        first.poll();
        Run second = new Run(1);
        second.store.failNextRead = true;
        assertThatThrownBy(second::poll)
                .isInstanceOf(SetupProblem.class)
                .hasMessageContaining("failed when it was run again");

        assertThat(new Run(1).poll().commit().answers).containsEntry("a", first.answers.get("a"));
    }

    private void publish(String key) {
        append(key, Calls.operation(Calls.STAFF, "Publish", "events {type: 'a.b'}"));
    }

    private void append(String key, Operation operation) {
        log.add(OperationBatch.newBuilder()
                .setReplyKey(key)
                .setEntropy(key.hashCode())
                .addOperations(operation)
                .build());
    }
}
