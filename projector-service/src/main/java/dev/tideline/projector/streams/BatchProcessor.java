package dev.tideline.projector.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Reply;
import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.engine.WebhookNotices;
import dev.tideline.projector.internals.StateDatabase;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.v1.Envelope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Feeds one partition's batches to its engine. State and events go out in transactions, behind the answers. */
final class BatchProcessor extends ContextualProcessor<byte[], byte[], byte[], Outgoing> {
    private final OwnedPartitions owned;
    private final OwnBatches ownBatches;
    private final Function<ByteStore, Engine> engines;
    private final IntFunction<Tenure.Terms> terms;
    private @Nullable Task task;

    BatchProcessor(
            OwnedPartitions owned,
            OwnBatches ownBatches,
            Function<ByteStore, Engine> engines,
            IntFunction<Tenure.Terms> terms) {
        this.owned = owned;
        this.ownBatches = ownBatches;
        this.engines = engines;
        this.terms = terms;
    }

    @Override
    public void init(ProcessorContext<byte[], Outgoing> context) {
        super.init(context);
        task = new Task(context.taskId().partition(), context.getStateStore(Topics.PROJECTOR_STORE));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            requireNonNull(task).run(Wire.decode(OperationBatch.parser(), record.value()), record.timestamp());
        } catch (StoreFailure failure) {
            throw failure.original();
        }
    }

    @Override
    public void close() {
        if (task != null) {
            owned.tenures().remove(task.partition, task.tenure);
            task.database.stopServing();
        }
    }

    /** What lasts from one {@link #init} to its {@link #close}. */
    private final class Task {
        final int partition;
        final StateDatabase database;
        final Tenure tenure;
        private final Optional<Set<Integer>> samePartition;
        private final EventRecords records = new EventRecords();
        private final Sweeps sweeps;
        private CompletableFuture<Void> handover;
        private boolean uncommitted;
        private long uncommittedSinceNanos;
        private long hurriedAtNanos = System.nanoTime();

        Task(int partition, KeyValueStore<byte[], byte[]> logged) {
            this.partition = partition;
            samePartition = Optional.of(Set.of(partition));
            database = StateDatabase.within(logged);
            Engine engine = database.serve(logged, engines);
            tenure = new Tenure(partition, engine, terms.apply(partition));
            database.afterEachCommit(() -> {
                uncommitted = false;
                tenure.committed();
            });
            owned.tenures().put(partition, tenure);
            handover = ownBatches.append(partition, tenure.handover());
            sweeps = new Sweeps(context(), engine, this::tick);
        }

        void run(OperationBatch batch, long commitMs) {
            Engine.Outcome outcome =
                    tenure.run(context().recordMetadata().orElseThrow().offset(), batch, commitMs);
            List<SavedEvent> events = outcome.events();
            // A gateway takes a new epoch only from the topic.
            boolean newEpoch = batch.getRenewEpochs();
            for (SavedEvent event : events) {
                forward(event);
                newEpoch |= event.seq() == 1;
            }
            Map<String, Boolean> notices = WebhookNotices.after(batch, outcome);
            notices.forEach((tenant, exists) ->
                    forward(Topics.WEBHOOKS, tenant.getBytes(US_ASCII), exists ? new byte[0] : null, commitMs, null));
            if (!uncommitted) {
                uncommitted = true;
                uncommittedSinceNanos = System.nanoTime();
            }
            // A batch that used up its budget has written many rows, and the next would wait for a commit of several
            // such.
            boolean full = outcome.replies().stream().anyMatch(Reply::getDeferred);
            if (newEpoch || full || (!notices.isEmpty() && mayHurry()) || !tenure.isOpen() || isCommitOverdue()) {
                context().commit();
            }
            sweeps.noteWork();
            owned.recordBatch(context().currentSystemTimeMs() - commitMs, events.size());
        }

        private void tick() {
            if (isCommitOverdue()) {
                context().commit();
            }
            if (!tenure.isOpen()) {
                sweeps.noteWork();
                if (handover.isCompletedExceptionally()) {
                    if (handover.handle((done, error) -> error).join() instanceof AuthorizationException) {
                        throw new SetupProblem(
                                "The projector may not write to " + Topics.OPERATIONS + ": run prepare-kafka");
                    }
                    handover = ownBatches.append(partition, tenure.handover());
                }
            }
        }

        /** A notice leaves only with a commit. But no tenant may force one for each batch. */
        private boolean mayHurry() {
            long nowNanos = System.nanoTime();
            boolean rested = nowNanos - hurriedAtNanos > StreamsSettings.COMMIT_EVERY.toNanos() / 4;
            hurriedAtNanos = rested ? nowNanos : hurriedAtNanos;
            return rested;
        }

        /** Streams commits by the wall clock, and so not at all for as long as that has been set back. */
        private boolean isCommitOverdue() {
            return uncommitted && System.nanoTime() - uncommittedSinceNanos > StreamsSettings.COMMIT_EVERY.toNanos();
        }

        private void forward(SavedEvent event) {
            Envelope origin = event.origin();
            byte[] id = new EventId(origin.getEpoch(), event.seq()).toBytes();
            byte[] key = EventRecords.key(origin.getTenant(), id);
            forward(
                    Topics.EVENTS,
                    key,
                    event.encoded(),
                    origin.getAtMs(),
                    records.headers(origin.getTenant(), event.type(), id));
            if (origin.hasErasure()) {
                forward(Topics.ERASURES, key, event.encoded(), origin.getAtMs(), null);
            }
        }

        private void forward(String topic, byte[] key, byte @Nullable [] value, long atMs, @Nullable Headers headers) {
            context().forward(new Record<>(key, new Outgoing(topic, samePartition, value), atMs, headers));
        }
    }
}
