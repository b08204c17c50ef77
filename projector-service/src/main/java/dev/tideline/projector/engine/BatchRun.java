package dev.tideline.projector.engine;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.OperationNames;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.internal.JobId;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.internal.Reply;
import dev.tideline.projector.history.Appending;
import dev.tideline.projector.repeat.IdempotencyKey;
import dev.tideline.projector.repeat.KeyDays;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.rows.JobRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Deferral;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Jobs;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.projector.tenant.TenantDecisions;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.Actor;
import dev.tideline.v1.OperationResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one batch against an overlay. Its time and randomness come from the batch, so a second run gives the same bytes. A small request can be much work, so the batch is bounded by its work, and the rest is deferred.
 */
final class BatchRun {
    private static final Logger LOG = LoggerFactory.getLogger(BatchRun.class);

    /** Above the worst that the limits on requests allow. It stops what nobody thought of. */
    private static final long OPERATION_BYTES = 64L * 1024 * 1024;

    private static final Reply DEFERRED = Reply.newBuilder().setDeferred(true).build();

    private final Overlay overlay;
    private final Steps steps;
    private final JobQueue jobs;
    private final long sliceBytes;
    private final long commitMs;
    private final SplittableRandom random;
    private final Map<String, Long> bytesByTenant = new HashMap<>();
    private long bytes;
    private boolean setAsideAny;

    BatchRun(Overlay overlay, long sliceBytes, long commitMs, long entropy) {
        this.overlay = overlay;
        this.sliceBytes = sliceBytes;
        this.commitMs = commitMs;
        steps = new Steps(overlay, commitMs);
        jobs = new JobQueue(overlay);
        random = new SplittableRandom(entropy);
        KeyDays.advance(overlay, commitMs);
        overlay.keep();
    }

    List<SavedEvent> events() {
        return steps.events();
    }

    boolean setAsideAny() {
        return setAsideAny;
    }

    boolean hasJobs() {
        return !jobs.isEmpty();
    }

    /** Applies all of the operation, or its first slice, or none of it. A tenant gets three slices' work, and all together four. */
    Reply run(Operation operation) {
        String tenant = operation.getCaller().getTenant();
        if (bytes >= 4 * sliceBytes || bytesByTenant.getOrDefault(tenant, 0L) >= 3 * sliceBytes) {
            return DEFERRED;
        }
        Budget budget = OperationKinds.withdraws(operation.getRequestCase())
                ? Budget.slice(sliceBytes)
                : new Budget(sliceBytes, OPERATION_BYTES);
        Reply reply = wholeOrNot(operation, () -> attempt(new Snapshot(overlay, budget), operation));
        long used = budget.usedBytes() + reply.getSerializedSize();
        bytes += used;
        bytesByTenant.merge(tenant, used, Long::sum);
        return reply;
    }

    /** Runs one slice of the job whose turn it is. */
    void runJob() {
        String tenant = jobs.takeTurn();
        steps.keep();
        // Another exclusive job may start in this very batch, so an erasure must get its slice when one ends.
        boolean exclusiveEnded = runSlice(tenant);
        if (exclusiveEnded) {
            runSlice(tenant);
        }
    }

    /** Tells whether that was the last slice of an exclusive job. */
    private boolean runSlice(String tenant) {
        // Half a slice, as every other tenant's batch waits for one of these.
        Snapshot snapshot = new Snapshot(overlay, Budget.slice(Math.max(1, sliceBytes / 2)));
        HeadRow head = Tenants.heads(snapshot).at(tenant).orEmpty();
        TenantState state = stateOf(snapshot, head);
        JobRow job = head.getDeleted() ? null : Jobs.next(state);
        if (job == null) {
            return false;
        }
        Operation operation = Jobs.operation(state, job.getId().getName()).orEmpty();
        Supplier<Step> step =
                () -> steps.open(head, Viewer.admitted(state, operation.getCaller()), operation, job.getProgress());
        Reply reply = wholeOrNot(operation, () -> resume(head, step.get(), job, operation));
        if (reply.hasFailure()) {
            // A step that does nothing lifts the hold.
            steps.advance(head, step.get(), operation.getRequestCase());
        }
        if (!reply.hasRunningJob()) {
            jobs.end(state, job.getId());
            IdempotencyKey.ofJob(overlay, snapshot, tenant, job.getId(), commitMs)
                    .remember(state, head.getEpoch(), reply);
        }
        if (Jobs.next(state) != null) {
            jobs.enqueue(tenant);
        }
        steps.keep();
        return !reply.hasRunningJob() && job.getId().getName().equals(Jobs.EXCLUSIVE);
    }

    void renewEpochs() {
        Snapshot snapshot = Snapshot.uncharged(overlay);
        List<HeadRow> heads = new ArrayList<>();
        Tenants.heads(snapshot).forEach(heads::add);
        for (HeadRow head : heads) {
            if (!head.getDeleted()) {
                Caller system = Caller.newBuilder()
                        .setTenant(head.getTenant())
                        .setStaff(true)
                        .setActor(Actor.newBuilder().setKind("system"))
                        .setDoor("system")
                        .build();
                HeadRow renewed = head.toBuilder()
                        .setEpoch(Epochs.renewed(head.getEpoch(), random))
                        .build();
                TenantState state = stateOf(snapshot, renewed);
                Step step = steps.open(
                        renewed,
                        Viewer.admitted(state, system),
                        Operation.newBuilder().setCaller(system).build(),
                        OperationNames.RENEW_EPOCH,
                        Progress.getDefaultInstance());
                TenantDecisions.announceEpoch(step, head.getTenant());
                // A restored job goes on, and so does its hold.
                step.suspend(Jobs.row(state, Jobs.EXCLUSIVE).orEmpty().getProgress().toBuilder());
                steps.advance(renewed, step, RequestCase.REQUEST_NOT_SET);
            }
        }
        steps.keep();
    }

    private Reply wholeOrNot(Operation operation, Supplier<Reply> attempt) {
        try {
            Reply reply = attempt.get();
            steps.keep();
            return reply;
        } catch (StoreFailure failure) {
            throw failure;
        } catch (RuntimeException e) {
            steps.undo();
            if (e instanceof Deferral) {
                return DEFERRED;
            }
            if (e instanceof Refusal refusal) {
                return Reply.newBuilder().setFailure(refusal.toFailure()).build();
            }
            setAsideAny = true;
            LOG.error("request_id={} failed and was set aside", operation.getRequestId(), e);
            return Reply.newBuilder()
                    .setFailure(Code.INTERNAL
                            .because("the operation failed inside Tideline, and was set aside")
                            .toFailure())
                    .build();
        }
    }

    private Reply attempt(Snapshot snapshot, Operation operation) {
        Caller caller = operation.getCaller();
        HeadRow head = Tenants.heads(snapshot).at(caller.getTenant()).orEmpty();
        if (head.getSeq() > 0 && operation.hasAwaitedJob()) {
            return outcomeOf(snapshot, head, operation);
        }
        if (head.getWritesHeld()) {
            return DEFERRED;
        }
        boolean absent = head.getSeq() == 0 || head.getDeleted();
        if (!absent || operation.hasCreateTenant()) {
            Tenants.checkToken(head, caller);
        }
        IdempotencyKey key = IdempotencyKey.of(overlay, snapshot, operation, commitMs);
        IdempotencyRow earlier = head.getSeq() == 0 ? null : key.earlierUse(head.getEpoch());
        if (absent) {
            if (earlier != null && operation.hasDeleteTenant()) {
                return key.repeat(stateOf(snapshot, head), earlier);
            }
            if (!operation.hasCreateTenant() || !caller.getStaff()) {
                throw Tenants.absence(head, caller);
            }
            head = Tenants.firstHead(caller.getTenant(), Epochs.first(random), head);
            earlier = null;
        }
        Step step = steps.open(
                head, Viewer.admit(stateOf(snapshot, head), caller), operation, Progress.getDefaultInstance());
        if (earlier != null) {
            checkAccess(step, operation);
            return key.repeat(step.state(), earlier);
        }
        OperationResponse response =
                Decisions.decide(step, operation).setSeq(step.head()).build();
        steps.advance(head, step, operation.getRequestCase());
        if (step.suspended() != null) {
            return running(jobs.start(step, operation, random.nextLong(), response));
        }
        Reply reply = Reply.newBuilder().setResponse(response).build();
        key.remember(step.state(), head.getEpoch(), reply);
        return reply;
    }

    private Reply resume(HeadRow head, Step step, JobRow job, Operation operation) {
        OperationResponse response = job.getResponse().toBuilder()
                .mergeFrom(Decisions.resume(step, operation).build())
                .setSeq(step.head())
                .build();
        steps.advance(head, step, operation.getRequestCase());
        Progress next = step.suspended();
        if (next != null) {
            jobs.save(step.state(), job.getId(), next, response);
            return running(job.getId());
        }
        Reply reply = Reply.newBuilder().setResponse(response).build();
        IdempotencyKey key = IdempotencyKey.of(overlay, step.state().snapshot(), operation, commitMs);
        if (key.earlierUse(head.getEpoch()) == null) {
            key.remember(step.state(), head.getEpoch(), reply);
        }
        return reply;
    }

    private Reply outcomeOf(Snapshot snapshot, HeadRow head, Operation await) {
        JobId id = await.getAwaitedJob();
        TenantState state = stateOf(snapshot, head);
        IdempotencyKey outcome = IdempotencyKey.ofJob(overlay, snapshot, head.getTenant(), id, commitMs);
        IdempotencyRow ended = head.getDeleted() ? null : outcome.earlierUse(head.getEpoch());
        if (ended != null) {
            return outcome.repeat(state, ended);
        }
        if (head.getDeleted()
                || !Jobs.row(state, id.getName()).orEmpty().getId().equals(id)) {
            throw Code.NOT_FOUND.because("the tenant was deleted during the operation");
        }
        return running(id);
    }

    /** Only the decision knows what access an operation needs, so a repeat is decided again and then undone. */
    private void checkAccess(Step step, Operation operation) {
        if (operation.hasAppend()) {
            Appending.checkRepeat(step, operation.getAppend());
            return;
        }
        try {
            Decisions.decide(step, operation);
        } catch (Refusal refusal) {
            // Leaving a private channel is what hides it.
            if (Hidden.deniesAccess(refusal) && !(refusal instanceof Hidden && operation.hasLeaveChannel())) {
                throw refusal;
            }
        }
        steps.undo();
    }

    private static TenantState stateOf(Snapshot snapshot, HeadRow head) {
        return TenantState.of(snapshot, head.getTenant(), head.getEpoch());
    }

    private static Reply running(JobId id) {
        return Reply.newBuilder().setRunningJob(id).build();
    }
}
