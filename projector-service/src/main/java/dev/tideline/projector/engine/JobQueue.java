package dev.tideline.projector.engine;

import static java.util.Objects.requireNonNull;

import dev.tideline.internal.JobId;
import dev.tideline.internal.Operation;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.JobRow;
import dev.tideline.projector.rows.JobTurnsRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Jobs;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.OperationResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition's jobs. Each batch runs one slice, of each tenant in turn, so a job ends whether or not anyone waits for it. */
final class JobQueue {
    private static final Table<JobTurnsRow> TURNS = Table.cached('J', JobTurnsRow.getDefaultInstance());

    private final Overlay overlay;
    private final Slot<JobTurnsRow> turns;

    JobQueue(Overlay overlay) {
        this.overlay = overlay;
        turns = Snapshot.uncharged(overlay).in(TURNS);
    }

    boolean isEmpty() {
        return turns.orEmpty().getTenantsCount() == 0;
    }

    /** Takes the first tenant out of the queue, which must not be empty. */
    String takeTurn() {
        List<String> tenants = turns.orEmpty().getTenantsList();
        overlay.put(
                turns,
                JobTurnsRow.newBuilder()
                        .addAllTenants(tenants.subList(1, tenants.size()))
                        .build());
        return tenants.get(0);
    }

    void enqueue(String tenant) {
        if (!turns.orEmpty().getTenantsList().contains(tenant)) {
            overlay.put(turns, turns.orEmpty().toBuilder().addTenants(tenant).build());
        }
    }

    /** Makes a job of an operation whose first slice has run. */
    JobId start(Step step, Operation operation, long number, OperationResponse soFar) {
        Progress progress = requireNonNull(step.suspended());
        JobId id = JobId.newBuilder()
                .setName(
                        progress.hasMemberErasure() ? operation.getEraseMember().getId() : Jobs.EXCLUSIVE)
                .setNumber(number)
                .build();
        overlay.put(Jobs.operation(step.state(), id.getName()), operation);
        save(step.state(), id, progress, soFar);
        enqueue(operation.getCaller().getTenant());
        return id;
    }

    void save(TenantState state, JobId id, Progress progress, OperationResponse soFar) {
        overlay.put(
                Jobs.row(state, id.getName()),
                JobRow.newBuilder()
                        .setId(id)
                        .setProgress(progress)
                        .setResponse(soFar)
                        .build());
    }

    void end(TenantState state, JobId id) {
        overlay.delete(Jobs.row(state, id.getName()));
        overlay.delete(Jobs.operation(state, id.getName()));
    }

    /** Marks what must wait while a job is at this point. */
    static HeadRow.Builder hold(HeadRow.Builder head, @Nullable Progress progress) {
        return switch (progress == null ? Progress.KindCase.KIND_NOT_SET : progress.getKindCase()) {
            // Halfway, members have lost or gained channels of which no event has told them yet.
            case SIGHT_CHANGE -> head.setWritesHeld(true).setReadsHeld(true);
            case MEMBER_LOOKUP, MARK_READ, LAST_DELETED_BRAND_ID ->
                head.setWritesHeld(true).setReadsHeld(false);
            case MEMBER_ERASURE, KIND_NOT_SET -> head.setWritesHeld(false).setReadsHeld(false);
        };
    }
}
