package dev.tideline.projector.access;

import dev.tideline.projector.step.Step;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import java.util.HashMap;
import java.util.Map;

/** Publish: business events that change no state here. */
public final class Publishing {
    private Publishing() {}

    private record Target(String workspaceId, String brandId, String memberId) {}

    public static OperationResponse.Builder publish(Step step, PublishRequest request) {
        long firstSeq = step.nextSeq();
        Map<Target, Audience> audiences = new HashMap<>();
        for (int index = 0; index < request.getEventsCount(); index++) {
            NewEvent event = request.getEvents(index);
            try {
                Audience audience = audiences.computeIfAbsent(
                        new Target(event.getWorkspaceId(), event.getBrandId(), event.getMemberId()),
                        target -> ScopeAccess.writable(
                                step.viewer(), target.workspaceId(), target.brandId(), target.memberId()));
                step.emit(envelope(step, event, audience));
            } catch (Refusal refusal) {
                throw refusal.within("events[" + index + "]: ");
            }
        }
        return Step.response().setFirstSeq(firstSeq);
    }

    private static Envelope.Builder envelope(Step step, NewEvent event, Audience audience) {
        boolean attributed = event.hasActor()
                || !event.getDoor().isEmpty()
                || !event.getPlane().isEmpty();
        if (attributed && !step.viewer().isStaff()) {
            throw Code.PERMISSION_DENIED.because("only a staff token may set actor, door or plane");
        }
        Envelope.Builder envelope = step.event(event.getType(), audience)
                .addAllObjectIds(event.getObjectIdsList())
                .addAllChangedFields(event.getChangedFieldsList())
                .setPayload(event.getPayload());
        if (event.hasSchemaVersion()) {
            envelope.setSchemaVersion(event.getSchemaVersion());
        }
        if (event.hasActor()) {
            envelope.setActor(event.getActor());
        }
        return envelope.setOperation(given(event.getOperation(), envelope.getOperation()))
                .setOccurredAt(given(event.getOccurredAt(), envelope.getOccurredAt()))
                .setDoor(given(event.getDoor(), envelope.getDoor()))
                .setPlane(given(event.getPlane(), envelope.getPlane()));
    }

    private static String given(String value, String usual) {
        return value.isEmpty() ? usual : value;
    }
}
