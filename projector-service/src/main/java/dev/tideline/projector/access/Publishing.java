package dev.tideline.projector.access;

import dev.tideline.domain.event.OperationNames;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.step.Step;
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
        Map<Target, byte[]> audiences = new HashMap<>();
        PublishedEnvelopes envelopes = new PublishedEnvelopes(step.template());
        for (int index = 0; index < request.getEventsCount(); index++) {
            NewEvent event = request.getEvents(index);
            try {
                byte[] audience = audiences.computeIfAbsent(
                        new Target(event.getWorkspaceId(), event.getBrandId(), event.getMemberId()),
                        target -> ScopeAccess.writable(
                                        step.viewer(), target.workspaceId(), target.brandId(), target.memberId())
                                .toByteArray());
                checkAttribution(step, event);
                step.emitEncoded(envelopes.encode(event, audience, step.nextSeq()));
            } catch (Refusal refusal) {
                throw refusal.within("events[" + index + "]: ");
            }
        }
        return Step.response().setFirstSeq(firstSeq);
    }

    private static void checkAttribution(Step step, NewEvent event) {
        boolean attributed = event.hasActor()
                || !event.getDoor().isEmpty()
                || !event.getPlane().isEmpty();
        if (attributed && !step.viewer().isStaff()) {
            throw Code.PERMISSION_DENIED.because("only a staff token may set actor, door or plane");
        }
        if (!step.viewer().isStaff() && OperationNames.isReserved(event.getOperation())) {
            throw Code.PERMISSION_DENIED.because("operation " + Refusal.quote(event.getOperation())
                    + " is one of Tideline's own, and only a staff token may give it");
        }
    }
}
