package dev.tideline.projector.engine;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Answer;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.internal.Reply;
import dev.tideline.projector.history.History;
import dev.tideline.projector.rows.CheckpointRow;
import dev.tideline.projector.rows.PartitionRow;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.CachedStore;
import dev.tideline.projector.store.Canary;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.SharedStore;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.projector.tail.Tail;
import dev.tideline.projector.tail.TailErasures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One partition's state. One thread runs batches; any thread may ask, and reads one snapshot. */
public final class Engine {
    /** The work between two turns of other tenants: some tens of milliseconds. */
    public static final long SLICE_BYTES = 4L * 1024 * 1024;

    /**
     * The version of the rules. It must rise with any change to what a batch gives, since a build may have to run again
     * what another has answered.
     */
    public static final int RULES = 2;

    private static final int FORMAT_VERSION = 3;

    /** Its rows are valid in the present format, so only its marker is rewritten. */
    private static final int OLDEST_FORMAT_VERSION = 2;

    private static final long PAGE_BYTES = 32L * 1024 * 1024;
    private static final long READ_BYTES = 512L * 1024 * 1024;
    private static final Table<PartitionRow> PARTITION = Table.uncached('P', PartitionRow.getDefaultInstance());

    private static final Table<CheckpointRow> CHECKPOINT = Table.uncached('^', CheckpointRow.getDefaultInstance());

    private final SharedStore store;
    private final Queries queries;
    private final Canary canary;
    private final int keepEvents;
    private final long sliceBytes;
    private final Sweeper sweeper = new Sweeper();
    private final Set<String> uncommittedTenants = ConcurrentHashMap.newKeySet();
    private @Nullable PartitionRow unwrittenMarker;

    /** What a batch gave: a reply for each operation, the events in order, and whether jobs wait for the next batch. */
    public record Outcome(List<Reply> replies, List<SavedEvent> events, boolean jobsPending) {}

    /**
     * A batch that is decided and not yet written.
     *
     * @param setAsideAny an operation failed unexpectedly, so a second run may differ
     */
    public record Draft(Outcome outcome, boolean setAsideAny, Overlay changes) {}

    public Engine(ByteStore bytes, int partitionCount, int keepEvents, long cacheBytes, long sliceBytes) {
        store = new SharedStore(new CachedStore(bytes, cacheBytes));
        queries = new Queries(cacheBytes / 7);
        canary = new Canary(bytes);
        this.keepEvents = keepEvents;
        this.sliceBytes = sliceBytes;
        PartitionRow expected = PartitionRow.newBuilder()
                .setFormatVersion(FORMAT_VERSION)
                .setPartitionCount(partitionCount)
                .build();
        PartitionRow found =
                Snapshot.uncharged(store.newOverlay()).in(PARTITION).find();
        if (found != null
                && (found.getPartitionCount() != partitionCount
                        || found.getFormatVersion() < OLDEST_FORMAT_VERSION
                        || found.getFormatVersion() > FORMAT_VERSION)) {
            throw new SetupProblem(
                    "The projector's state has format " + found.getFormatVersion() + " and " + found.getPartitionCount()
                            + " partitions, but this process has format " + FORMAT_VERSION + " and " + partitionCount);
        }
        unwrittenMarker = expected.equals(found) ? null : expected;
    }

    /** Empty if no batch has been written with one. */
    public CheckpointRow checkpoint() {
        return Snapshot.uncharged(store.newOverlay()).in(CHECKPOINT).orEmpty();
    }

    /** The draft must be written before anything else is, or never. */
    public Draft decide(OperationBatch batch, long commitMs) {
        Overlay overlay = store.newOverlay();
        BatchRun run = new BatchRun(overlay, sliceBytes, commitMs, batch.getEntropy());
        if (batch.getRenewEpochs()) {
            run.renewEpochs();
        }
        if (run.hasJobs()) {
            run.runJob();
        }
        List<Reply> replies = batch.getOperationsList().stream().map(run::run).toList();
        finishTenants(overlay, run.events());
        return new Draft(new Outcome(replies, run.events(), run.hasJobs()), run.setAsideAny(), overlay);
    }

    public void write(Draft draft, CheckpointRow checkpoint) {
        draft.changes().put(Snapshot.uncharged(draft.changes()).in(CHECKPOINT), checkpoint);
        write(draft.changes());
    }

    /** Does about so many bytes of each kind of work that deletions have left, and tells whether it found any. */
    public boolean sweep(long nowMs, long bytes) {
        Overlay overlay = store.newOverlay();
        sweeper.sweep(overlay, nowMs, bytes);
        write(overlay);
        return !overlay.isEmpty();
    }

    /** The answer may hold state that is not committed yet, and says so. */
    public Answer ask(Query query) {
        Answer answer = store.read(new Budget(PAGE_BYTES, READ_BYTES), reading -> {
            // Asked first, as batches may be run and committed during a long read.
            boolean committed = isCommitted(query);
            return queries.answer(reading, query).setCommitted(committed).build();
        });

        return answer == null ? Queries.ASK_AGAIN : answer;
    }

    /** What {@link #ask} would give, if it is a view that still holds and can be had without waiting; else null. */
    public @Nullable Answer recall(Query query) {
        return !query.hasView()
                ? null
                : store.peek(snapshot -> {
                    Answer.Builder known = queries.recall(snapshot, query);
                    return known == null
                            ? null
                            : known.setCommitted(isCommitted(query)).build();
                });
    }

    /** Everything that has been run is now committed. */
    public void committed() {
        uncommittedTenants.clear();
    }

    /** Waits for the queries under way, so that the store can be closed. */
    public void close() {
        store.close();
    }

    private boolean isCommitted(Query query) {
        return !uncommittedTenants.contains(query.getCaller().getTenant());
    }

    private void finishTenants(Overlay overlay, List<SavedEvent> events) {
        Map<String, List<SavedEvent>> byTenant = new LinkedHashMap<>();
        for (SavedEvent event : events) {
            List<SavedEvent> own = byTenant.computeIfAbsent(event.origin().getTenant(), tenant -> new ArrayList<>());
            own.add(event);
            if (event.origin().getErasure().getWholeTenant()) {
                own.clear();
            }
        }
        uncommittedTenants.addAll(byTenant.keySet());
        Budget erasing = Budget.slice(sliceBytes / 2);
        Budget trimming = Budget.slice(sliceBytes / 2);
        byTenant.forEach((tenant, own) -> {
            if (!own.isEmpty()) {
                History.joinRows(
                        overlay,
                        TenantState.of(
                                Snapshot.uncharged(overlay),
                                tenant,
                                own.get(0).origin().getEpoch()));
                Tail tail = new Tail(overlay, own.get(0).origin());
                long addedBytes = tail.extend(own);
                TailErasures.carryOut(overlay, erasing, own);
                tail.trim(trimming, addedBytes, own.get(own.size() - 1).seq(), keepEvents);
            }
        });
    }

    /** Nothing of the present format is written without its marker, which keeps an older build out. */
    private void write(Overlay overlay) {
        if (overlay.isEmpty()) {
            return;
        }
        canary.tend(overlay);
        if (unwrittenMarker != null) {
            overlay.put(Snapshot.uncharged(overlay).in(PARTITION), unwrittenMarker);
            unwrittenMarker = null;
        }
        store.write(overlay);
    }
}
