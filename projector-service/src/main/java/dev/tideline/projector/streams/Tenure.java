package dev.tideline.projector.streams;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Answer;
import dev.tideline.internal.OperationBatch;
import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.rows.CheckpointRow;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One projector's time with one partition, and the rule for when it may answer ahead of the commit.
 *
 * <p>A batch is durable before it is run, and a second run gives the same bytes, so its outcome is final at once. That
 * holds only while every later run is under the same rules. So a tenure is <em>open</em>, and answers writes and reads, only
 * once it has committed a handover batch together with its version of the rules. Each handover closes it until its next
 * commit, which a projector that has lost the partition never gets.
 */
final class Tenure {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);
    private static final String GIVE_UP =
            "To give those operations up, start once with --tideline.projector.accept-loss=true";

    private final String name = UUID.randomUUID().toString();
    private final int partition;
    private final Engine engine;
    private final Terms terms;
    private final List<Runnable> held = new ArrayList<>();
    private final ConcurrentNavigableMap<Long, CompletableFuture<Void>> awaitedOffsets = new ConcurrentSkipListMap<>();
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private volatile CheckpointRow checkpoint;
    private volatile long committedOffset;
    private volatile boolean open;

    private boolean handedOver;
    private boolean resigned;

    /**
     * What a process's tenures of one partition share.
     *
     * @param acceptsLoss go on under new epochs where answered operations cannot be run again
     * @param resigning whether the process is stopping
     */
    record Terms(
            int rules, boolean acceptsLoss, BooleanSupplier resigning, BiConsumer<String, Engine.Outcome> announcer) {}

    Tenure(int partition, Engine engine, Terms terms) {
        this.partition = partition;
        this.engine = engine;
        this.terms = terms;
        checkpoint = engine.checkpoint();
        committedOffset = checkpoint.getNextOffset();
    }

    /** The batch to append at the start, and when the process stops. */
    OperationBatch handover() {
        return OperationBatch.newBuilder()
                .setHandover(true)
                .setReplyKey(name)
                .setEntropy(new SecureRandom().nextLong())
                .build();
    }

    /** Runs a batch unless an earlier tenure has, and announces its outcome once that is final. */
    Engine.Outcome run(long offset, OperationBatch batch, long commitMs) {
        String loss = lossBefore(offset, batch);
        if (loss == null && offset < checkpoint.getNextOffset()) {
            return new Engine.Outcome(List.of(), List.of(), false);
        }
        Engine.Draft draft = loss == null ? engine.decide(batch, commitMs) : null;
        if (draft != null && draft.setAsideAny() && mayRepeatAnswers(batch)) {
            loss = "has an operation at offset " + offset
                    + " that may have been acknowledged, and failed when it was run again: start again";
        }
        if (draft == null || loss != null) {
            if (!terms.acceptsLoss()) {
                throw new SetupProblem(
                        "Partition " + partition + " of " + Topics.OPERATIONS + " " + loss + ". " + GIVE_UP);
            }
            LOG.warn(
                    "Partition {} goes on without operations that may have been acknowledged, so its tenants get new epochs",
                    partition);
            draft = engine.decide(batch.toBuilder().setRenewEpochs(true).build(), commitMs);
        }
        Engine.Outcome outcome = draft.outcome();
        if (batch.getHandover() || draft.setAsideAny() || loss != null) {
            open = false;
        }
        if (batch.getHandover()) {
            handedOver = true;
            resigned = terms.resigning().getAsBoolean();
        }
        CheckpointRow next = CheckpointRow.newBuilder()
                .setNextOffset(offset + 1)
                .setEntropy(batch.getEntropy())
                .setRules(resigned ? 0 : terms.rules())
                .build();
        engine.write(draft, next);
        checkpoint = next;
        if (open) {
            terms.announcer().accept(batch.getReplyKey(), outcome);
        } else {
            held.add(() -> terms.announcer().accept(batch.getReplyKey(), outcome));
        }
        releaseReaders();
        return outcome;
    }

    /** All that has been run is committed. */
    void committed() {
        committedOffset = checkpoint.getNextOffset();
        open = handedOver && !resigned;
        held.forEach(Runnable::run);
        held.clear();
        if (resigned) {
            left.complete(null);
        }
    }

    /** Completes once a stopping process has committed a handover. From then on any build could take over. */
    CompletableFuture<Void> left() {
        return left;
    }

    boolean isOpen() {
        return open;
    }

    /** The batches before it are needed no more. */
    long committedOffset() {
        return committedOffset;
    }

    /** Completes once the batches before an offset have been run. The result is shared, so it must not be cancelled. */
    CompletableFuture<Void> reaching(long offset) {
        CompletableFuture<Void> reached = awaitedOffsets.computeIfAbsent(offset, absent -> new CompletableFuture<>());
        releaseReaders();
        return reached;
    }

    /** The engine's answer, or null unless it is both current and final. */
    @Nullable
    Answer ask(Function<Engine, @Nullable Answer> question) {
        Answer answer = open ? question.apply(engine) : null;
        return open ? answer : null;
    }

    private void releaseReaders() {
        Map<Long, CompletableFuture<Void>> reached = awaitedOffsets.headMap(checkpoint.getNextOffset(), true);
        reached.forEach((offset, waiting) -> {
            reached.remove(offset, waiting);
            waiting.complete(null);
        });
    }

    /** Nobody has answered past a handover that is not committed. */
    private boolean mayRepeatAnswers(OperationBatch batch) {
        return !handedOver && !batch.getHandover() && checkpoint.getRules() != 0;
    }

    /** Why the history that callers were told of cannot go on with this batch, if so. */
    private @Nullable String lossBefore(long offset, OperationBatch batch) {
        long next = checkpoint.getNextOffset();
        if (offset < next) {
            // Kafka forgets a group's offsets after a week, and then gives what was run already.
            boolean replaced = batch.getReplyKey().equals(name)
                    || (offset == next - 1 && batch.getEntropy() != checkpoint.getEntropy());
            return replaced
                    ? "is not the one that the state was made from: restore all the topics as of one moment"
                    : null;
        }
        if (offset > next && next > 0) {
            return "lacks offsets " + next + " to " + (offset - 1)
                    + ", which may have been acknowledged: restore that topic";
        }
        return mayRepeatAnswers(batch) && checkpoint.getRules() != terms.rules()
                ? "has operations that another build may have answered, under version " + checkpoint.getRules()
                        + " of the rules and not " + terms.rules() + ": run the earlier build once, and stop it cleanly"
                : null;
    }
}
