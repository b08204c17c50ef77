package dev.tideline.projector.engine;

import static java.util.Objects.requireNonNull;

import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.internal.Reply;
import dev.tideline.projector.repeat.IdempotencyKey;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.Hidden;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.step.Viewer;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.StoreFailure;
import dev.tideline.projector.tenant.TenantDecisions;
import dev.tideline.projector.tenant.Tenants;
import dev.tideline.runtime.event.Epochs;
import dev.tideline.runtime.event.TokenRules;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one batch against an overlay. Its time and randomness come from the batch, so a second run after an abort gives
 * the same bytes.
 */
final class BatchRun {
    private static final Logger LOG = LoggerFactory.getLogger(BatchRun.class);
    private static final Map<RequestCase, String> OPERATION_NAMES =
            Arrays.stream(RequestCase.values()).collect(Collectors.toMap(Function.identity(), BatchRun::operationName));

    /** The operations that never change what a reader may see. */
    private static final Set<RequestCase> TRAFFIC = EnumSet.of(
            RequestCase.PUBLISH,
            RequestCase.PUT_RECORD,
            RequestCase.DELETE_RECORD,
            RequestCase.SEND_MESSAGE,
            RequestCase.EDIT_MESSAGE,
            RequestCase.DELETE_MESSAGE,
            RequestCase.ADD_REACTION,
            RequestCase.REMOVE_REACTION,
            RequestCase.MARK_READ);

    /**
     * A small request can make a large event, as a patch of a large record does. Past this much output, the rest of a
     * batch is handed back, since a batch that filled the heap would do so again after each restart.
     */
    private static final int MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

    private static final Reply UNFINISHED =
            Reply.newBuilder().setUnfinished(true).build();

    private final Overlay overlay;
    private final long commitMs;
    private final String commitTime;
    private final SplittableRandom random;
    private final List<SavedEvent> events = new ArrayList<>();
    private long outputBytes;

    BatchRun(Overlay overlay, long commitMs, long entropy) {
        this.overlay = overlay;
        this.commitMs = commitMs;
        commitTime = Instant.ofEpochMilli(commitMs).toString();
        random = new SplittableRandom(entropy);
    }

    List<SavedEvent> events() {
        return events;
    }

    /** Applies all of the operation or none of it. */
    Reply run(Operation operation) {
        if (outputBytes > MAX_OUTPUT_BYTES) {
            return UNFINISHED;
        }
        int eventsBefore = events.size();
        try {
            Reply reply = attempt(operation);
            overlay.keep();
            outputBytes += reply.getSerializedSize();
            for (int index = eventsBefore; index < events.size(); index++) {
                outputBytes += events.get(index).encoded().length;
            }
            return reply;
        } catch (StoreFailure failure) {
            throw failure;
        } catch (RuntimeException e) {
            undoTo(eventsBefore);
            if (e instanceof Refusal refusal) {
                return Reply.newBuilder().setFailure(refusal.toFailure()).build();
            }
            LOG.error("request_id={} failed and was set aside", operation.getRequestId(), e);
            return Reply.newBuilder()
                    .setFailure(Code.INTERNAL
                            .because("the operation failed inside Tideline, and nothing of it was applied")
                            .toFailure())
                    .build();
        }
    }

    void renewEpochs() {
        for (HeadRow head : Tenants.heads(overlay).all()) {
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
                Step step = open(renewed, system, "epoch.renew", "");
                TenantDecisions.announceEpoch(step, head.getTenant());
                advance(renewed, step, RequestCase.REQUEST_NOT_SET);
            }
        }
        overlay.keep();
    }

    private Reply attempt(Operation operation) {
        Caller caller = operation.getCaller();
        HeadRow head = Tenants.heads(overlay).at(caller.getTenant()).find();
        IdempotencyKey key = new IdempotencyKey(overlay, operation, commitMs);
        IdempotencyRow earlier = head == null ? null : key.earlierUse(head.getEpoch());
        if (head == null || head.getDeleted()) {
            boolean aboutTenant = operation.hasCreateTenant() || operation.hasDeleteTenant();
            if (head != null && earlier != null && aboutTenant) {
                return answer(key.repeat(stateOf(head), earlier));
            }
            if (!operation.hasCreateTenant() || !caller.getStaff()) {
                throw TokenRules.noTenant(caller);
            }
            head = HeadRow.newBuilder()
                    .setTenant(caller.getTenant())
                    .setEpoch(Epochs.first(random))
                    .build();
        }
        Step step = open(
                head,
                caller,
                requireNonNull(OPERATION_NAMES.get(operation.getRequestCase())),
                operation.getRequestId());
        if (earlier != null) {
            checkAccess(step, operation);
            return answer(key.repeat(step.state(), earlier));
        }
        OperationResponse response =
                Decisions.decide(step, operation).setSeq(step.head()).build();
        advance(head, step, operation.getRequestCase());
        if (step.isUnfinished()) {
            return UNFINISHED;
        }
        key.remember(step.state(), head.getEpoch(), response);
        return answer(response);
    }

    /** Only the decision knows what access an operation needs, so a repeat is decided again and then undone. */
    private void checkAccess(Step step, Operation operation) {
        int eventsBefore = events.size();
        try {
            Decisions.decide(step, operation);
        } catch (Refusal refusal) {
            // Leaving a private channel is what hides it.
            if (refusal.code() == Code.PERMISSION_DENIED
                    || (refusal instanceof Hidden && !operation.hasLeaveChannel())) {
                throw refusal;
            }
        }
        undoTo(eventsBefore);
    }

    private Step open(HeadRow head, Caller caller, String operationName, String requestId) {
        TenantState state = stateOf(head);
        Edit edit = new Edit(overlay, state);
        long atMs = Math.max(commitMs, head.getAtMs());
        Envelope template = Envelope.newBuilder()
                .setTenant(head.getTenant())
                .setEpoch(head.getEpoch())
                .setSeq(head.getSeq())
                .setAtMs(atMs)
                .setSchemaVersion(1)
                .setOperation(operationName)
                .setPlane(caller.getStaff() ? "staff" : "client")
                .setOccurredAt(
                        atMs == commitMs
                                ? commitTime
                                : Instant.ofEpochMilli(atMs).toString())
                .setActor(caller.getActor())
                .setDoor(caller.getDoor())
                .setRequestId(requestId)
                .build();
        return new Step(Viewer.admit(state, caller), template, event -> Appliers.apply(edit, event), events);
    }

    private void advance(HeadRow head, Step step, RequestCase request) {
        if (step.head() > head.getSeq()) {
            overlay.put(
                    Tenants.heads(overlay).at(head.getTenant()),
                    head.toBuilder()
                            .setSeq(step.head())
                            .setAtMs(step.nowMs())
                            .setDeleted(request == RequestCase.DELETE_TENANT)
                            .setAccessSeq(TRAFFIC.contains(request) ? head.getAccessSeq() : step.head())
                            .build());
        }
    }

    private void undoTo(int eventCount) {
        overlay.undo();
        events.subList(eventCount, events.size()).clear();
    }

    private TenantState stateOf(HeadRow head) {
        return TenantState.of(overlay, head.getTenant(), head.getEpoch());
    }

    private static Reply answer(OperationResponse response) {
        return Reply.newBuilder().setResponse(response).build();
    }

    /** SEND_MESSAGE gives {@code message.send}. */
    private static String operationName(RequestCase request) {
        return switch (request) {
            case PUBLISH -> "events.publish";
            case GRANT -> "access.grant";
            case REVOKE -> "access.revoke";
            case UNBAN -> "member.unban";
            default -> request.name().toLowerCase(Locale.ROOT).replaceFirst("([a-z]+)_(.*)", "$2.$1");
        };
    }
}
