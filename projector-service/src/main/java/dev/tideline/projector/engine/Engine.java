package dev.tideline.projector.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tideline.internal.Answer;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.internal.Reply;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.PartitionRow;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.ByteStore;
import dev.tideline.projector.store.CachedStore;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Table;
import dev.tideline.projector.tenant.Tenants;
import dev.tideline.runtime.failure.SetupProblem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** One partition's state. One thread runs batches; any thread may ask, and reads one cut. */
public final class Engine {
    private static final int FORMAT_VERSION = 2;
    /** Its rows are valid in the present format, so only its marker is rewritten. */
    private static final int OLDEST_FORMAT_VERSION = 1;

    private static final int VIEW_OVERHEAD_BYTES = 1000;
    private static final Table<PartitionRow> PARTITION = Table.uncached('P', PartitionRow.getDefaultInstance());
    private static final Answer GONE = Answer.newBuilder().setMovedTo("").build();

    private final CachedStore store;
    private final Cache<Query, Answer> views;
    private final Snapshots snapshots;
    private final int keepEvents;
    private final Sweeper sweeper = new Sweeper();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Set<String> uncommittedTenants = ConcurrentHashMap.newKeySet();
    private @Nullable PartitionRow unwrittenMarker;
    private boolean closed;

    /** What a batch gave: a reply for each operation, and the events in order. */
    public record Outcome(List<Reply> replies, List<SavedEvent> events) {}

    public Engine(ByteStore bytes, int partitionCount, int keepEvents, long cacheBytes) {
        store = new CachedStore(bytes, cacheBytes);
        views = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes / 64)
                .weigher((Query query, Answer view) -> VIEW_OVERHEAD_BYTES + view.getSerializedSize())
                .build();
        snapshots = new Snapshots(cacheBytes / 8);
        this.keepEvents = keepEvents;
        PartitionRow expected = PartitionRow.newBuilder()
                .setFormatVersion(FORMAT_VERSION)
                .setPartitionCount(partitionCount)
                .build();
        PartitionRow found = store.in(PARTITION).find();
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

    public Outcome run(OperationBatch batch, long commitMs) {
        Overlay overlay = new Overlay(store);
        BatchRun run = new BatchRun(overlay, commitMs, batch.getEntropy());
        if (batch.getRenewEpochs()) {
            run.renewEpochs();
        }
        List<Reply> replies = batch.getOperationsList().stream().map(run::run).toList();
        extendTails(overlay, run.events());
        if (unwrittenMarker != null) {
            overlay.put(overlay.in(PARTITION), unwrittenMarker);
            unwrittenMarker = null;
        }
        write(overlay);
        return new Outcome(replies, run.events());
    }

    /** Deletes up to about {@code budget} rows that are out of reach, and tells whether it found any. */
    public boolean sweep(long nowMs, int budget) {
        Overlay overlay = new Overlay(store);
        sweeper.sweep(overlay, nowMs, budget);
        write(overlay);
        return !overlay.isEmpty();
    }

    /** The answer may hold state that is not committed yet; its seq says what must be before it is shown. */
    public Answer ask(Query query) {
        lock.readLock().lock();
        try {
            if (closed) {
                return GONE;
            }
            Answer answer = withCommitment(Queries.answer(store, snapshots, query), query);
            if (query.hasView() && answer.hasResult()) {
                views.put(query, answer);
            }
            return answer;
        } finally {
            lock.readLock().unlock();
        }
    }

    /** What {@link #ask} would give, if it is a view that still holds and can be had without waiting; else null. */
    public @Nullable Answer recall(Query query) {
        Answer known = query.hasView() ? views.getIfPresent(query) : null;
        if (known == null || !lock.readLock().tryLock()) {
            return null;
        }
        try {
            HeadRow head = closed
                    ? null
                    : Tenants.heads(store).at(query.getCaller().getTenant()).find();
            boolean holds =
                    head != null && head.getEpoch().equals(known.getEpoch()) && head.getAccessSeq() <= known.getSeq();
            return head != null && holds ? withCommitment(known.toBuilder().setSeq(head.getSeq()), query) : null;
        } finally {
            lock.readLock().unlock();
        }
    }

    private Answer withCommitment(Answer.Builder answer, Query query) {
        return answer.setCommitted(
                        !uncommittedTenants.contains(query.getCaller().getTenant()))
                .build();
    }

    /** Everything that has been run is now committed. */
    public void committed() {
        uncommittedTenants.clear();
    }

    /** Waits for the queries under way, so that the store can be closed. */
    public void close() {
        exclusively(() -> closed = true);
    }

    private void extendTails(Overlay overlay, List<SavedEvent> events) {
        Map<String, List<SavedEvent>> byTenant = new HashMap<>();
        for (SavedEvent event : events) {
            List<SavedEvent> own = byTenant.computeIfAbsent(event.origin().getTenant(), tenant -> new ArrayList<>());
            own.add(event);
            if (event.origin().getErasure().getWholeTenant()) {
                own.clear();
            }
        }
        uncommittedTenants.addAll(byTenant.keySet());
        byTenant.forEach((tenant, own) -> {
            if (!own.isEmpty()) {
                Tail.extend(
                        new Edit(
                                overlay,
                                TenantState.of(
                                        overlay, tenant, own.get(0).origin().getEpoch())),
                        own,
                        keepEvents);
            }
        });
    }

    private void write(Overlay overlay) {
        if (!overlay.isEmpty()) {
            exclusively(() -> {
                // A write that fails halfway leaves no cut to read.
                boolean wasClosed = closed;
                closed = true;
                overlay.writeThrough();
                closed = wasClosed;
            });
        }
    }

    private void exclusively(Runnable action) {
        lock.writeLock().lock();
        try {
            action.run();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
