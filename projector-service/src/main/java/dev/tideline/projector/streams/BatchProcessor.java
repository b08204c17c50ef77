package dev.tideline.projector.streams;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Reply;
import dev.tideline.internal.ReplyBatch;
import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.internals.StateDatabase;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.v1.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Feeds one partition's batches to its engine. State and events go out in one transaction a batch. */
final class BatchProcessor extends ContextualProcessor<byte[], byte[], byte[], Outgoing> {
    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(250);

    /** While there is more to sweep. */
    private static final Duration BUSY_SWEEP_INTERVAL = Duration.ofMillis(100);
    /** Streams commits after each punctuation, even one that does nothing, so an idle partition has few. */
    private static final Duration IDLE_SWEEP_INTERVAL = Duration.ofSeconds(30);

    /** A row costs more while RocksDB compacts. A sweep changes no answer, so its size may follow the clock. */
    private static final Duration LONGEST_SWEEP = Duration.ofMillis(40);

    private static final int REPLY_BYTES = 1024 * 1024;

    private final OwnedPartitions owned;
    private final Function<ByteStore, Engine> engines;
    private final EventRecords records = new EventRecords();
    private Optional<Set<Integer>> partition = Optional.empty();
    private @Nullable StateDatabase database;
    private @Nullable Engine engine;
    private boolean batchSinceSweep;
    private long sweepBytes = Engine.SLICE_BYTES / 4;
    private Duration sweepInterval = Duration.ZERO;
    private long scheduledAtMs;
    private Cancellable sweeps = () -> {};

    BatchProcessor(OwnedPartitions owned, Function<ByteStore, Engine> engines) {
        this.owned = owned;
        this.engines = engines;
    }

    @Override
    public void init(ProcessorContext<byte[], Outgoing> context) {
        super.init(context);
        KeyValueStore<byte[], byte[]> logged = context.getStateStore(Topics.PROJECTOR_STORE);
        database = StateDatabase.within(logged);
        engine = database.serve(logged, engines);
        partition = Optional.of(Set.of(context.taskId().partition()));
        owned.engines().put(context.taskId().partition(), engine);
        sweepEvery(SWEEP_INTERVAL);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        OperationBatch batch = Wire.decode(OperationBatch.parser(), record.value());
        Engine.Outcome outcome;
        try {
            outcome = requireNonNull(engine).run(batch, record.timestamp());
        } catch (StoreFailure failure) {
            throw failure.original();
        }
        for (SavedEvent event : outcome.events()) {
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
        reply(batch.getReplyKeyBytes().toByteArray(), outcome, record.timestamp());
        context().commit();
        batchSinceSweep = true;
        // Streams schedules by the wall clock, so after that is set back the next sweep would be as far ahead.
        if (context().currentSystemTimeMs() < scheduledAtMs) {
            sweepInterval = Duration.ZERO;
            sweepEvery(SWEEP_INTERVAL);
        } else if (sweepInterval.equals(IDLE_SWEEP_INTERVAL)) {
            sweepEvery(SWEEP_INTERVAL);
        }
        owned.recordBatch(
                context().currentSystemTimeMs() - record.timestamp(),
                outcome.events().size());
    }

    @Override
    public void close() {
        if (engine != null) {
            owned.engines().remove(context().taskId().partition(), engine);
            requireNonNull(database).stopServing();
        }
    }

    private void reply(byte[] key, Engine.Outcome outcome, long timestamp) {
        List<Reply> replies = outcome.replies();
        ReplyBatch.Builder part = ReplyBatch.newBuilder();
        int bytes = 0;
        for (int index = 0; index < replies.size(); index++) {
            if (bytes > REPLY_BYTES) {
                forward(Topics.REPLIES, key, part.build().toByteArray(), timestamp, null);
                part = ReplyBatch.newBuilder().setFirstIndex(index);
                bytes = 0;
            }
            part.addReplies(replies.get(index));
            bytes += replies.get(index).getSerializedSize();
        }
        forward(
                Topics.REPLIES,
                key,
                part.setLast(true).setJobsPending(outcome.jobsPending()).build().toByteArray(),
                timestamp,
                null);
    }

    private void forward(String topic, byte[] key, byte[] value, long timestamp, @Nullable Headers headers) {
        context().forward(new Record<>(key, new Outgoing(topic, partition, value), timestamp, headers));
    }

    private void sweep(long nowMs) {
        long startNanos = System.nanoTime();
        if (requireNonNull(engine).sweep(nowMs, sweepBytes)) {
            sweepBytes = System.nanoTime() - startNanos > LONGEST_SWEEP.toNanos()
                    ? Math.max(Engine.SLICE_BYTES / 16, sweepBytes / 2)
                    : Math.min(Engine.SLICE_BYTES, sweepBytes + sweepBytes / 4);
            sweepEvery(BUSY_SWEEP_INTERVAL);
        } else {
            sweepBytes = Math.min(sweepBytes, Engine.SLICE_BYTES / 4);
            sweepEvery(batchSinceSweep ? SWEEP_INTERVAL : IDLE_SWEEP_INTERVAL);
        }
        batchSinceSweep = false;
    }

    private void sweepEvery(Duration interval) {
        scheduledAtMs = context().currentSystemTimeMs();
        if (!interval.equals(sweepInterval)) {
            sweepInterval = interval;
            sweeps.cancel();
            sweeps = context().schedule(interval, PunctuationType.WALL_CLOCK_TIME, this::sweep);
        }
    }
}
