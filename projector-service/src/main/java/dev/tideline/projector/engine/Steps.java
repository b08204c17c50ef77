package dev.tideline.projector.engine;

import dev.tideline.domain.event.OperationNames;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.Envelope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Opens each of a batch's steps on its tenant's head, moves the head past it, and gathers the events. */
final class Steps {
    private final Overlay overlay;
    private final long commitMs;
    private final String commitTime;
    private final List<SavedEvent> events = new ArrayList<>();
    private int keptEvents;

    Steps(Overlay overlay, long commitMs) {
        this.overlay = overlay;
        this.commitMs = commitMs;
        commitTime = Instant.ofEpochMilli(commitMs).toString();
    }

    List<SavedEvent> events() {
        return events;
    }

    Step open(HeadRow head, Viewer viewer, Operation operation, Progress resumed) {
        return open(head, viewer, operation, OperationNames.of(operation.getRequestCase()), resumed);
    }

    Step open(HeadRow head, Viewer viewer, Operation operation, String operationName, Progress resumed) {
        Caller caller = operation.getCaller();
        Edit edit = new Edit(overlay, viewer.state());
        long atMs = Math.max(commitMs, head.getAtMs());
        Envelope template = Envelope.newBuilder()
                .setTenant(head.getTenant())
                .setEpoch(head.getEpoch())
                .setSeq(head.getSeq())
                .setAtMs(atMs)
                .setSchemaVersion(1)
                .setOperation(operationName)
                .setPlane(caller.getStaff() ? "staff" : "client")
                .setOccurredAt(commitTime)
                .setActor(caller.getActor())
                .setDoor(caller.getDoor())
                .setRequestId(operation.getRequestId())
                .build();
        return new Step(viewer, template, commitMs, edit, Appliers::apply, events, resumed);
    }

    void advance(HeadRow head, Step step, RequestCase request) {
        HeadRow.Builder next = JobQueue.hold(head.toBuilder(), step.suspended());
        if (step.head() > head.getSeq()) {
            next.setSeq(step.head())
                    .setAtMs(step.nowMs())
                    .setDeleted(request == RequestCase.DELETE_TENANT)
                    .setAccessSeq(OperationKinds.isTraffic(request) ? head.getAccessSeq() : step.head());
        }
        if (step.head() > head.getSeq() || next.getWritesHeld() != head.getWritesHeld()) {
            overlay.put(Tenants.heads(step.state().snapshot()).at(head.getTenant()), next.build());
        }
    }

    /** Makes the rows and events so far safe from {@link #undo}. */
    void keep() {
        overlay.keep();
        keptEvents = events.size();
    }

    void undo() {
        overlay.undo();
        events.subList(keptEvents, events.size()).clear();
    }
}
