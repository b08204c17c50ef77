package dev.tideline.projector.access;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.domain.event.OperationNames;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.step.Step;
import dev.tideline.v1.Audience;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import java.util.HashMap;
import java.util.Map;

/** Business events from outside, which no applier sees. */
public final class Publishing {
    private final Step step;
    private final PublishedEnvelopes envelopes;
    private final Map<Target, Written> audiences = new HashMap<>();

    private record Target(String workspaceId, String brandId, String memberId) {}

    @SuppressWarnings("ArrayRecordComponent") // Nothing changes or compares it.
    private record Written(Audience audience, byte[] encoded) {}

    public Publishing(Step step) {
        this.step = step;
        envelopes = new PublishedEnvelopes(step.template());
    }

    public static OperationResponse.Builder publish(Step step, PublishRequest request) {
        long firstSeq = step.nextSeq();
        Publishing publishing = new Publishing(step);
        Refusal.each("events", request.getEventsList(), publishing::emit);
        return Step.response().setFirstSeq(firstSeq);
    }

    public void checkAccess(NewEvent event) {
        var unused = audienceOf(event);
        checkFields(event);
    }

    private void checkFields(NewEvent event) {
        if (step.viewer().isStaff()) {
            return;
        }
        if (event.hasActor() || !event.getDoor().isEmpty() || !event.getPlane().isEmpty()) {
            throw Code.PERMISSION_DENIED.because("only a staff token may set actor, door or plane");
        }
        if (OperationNames.isReserved(event.getOperation())) {
            throw Code.PERMISSION_DENIED.because("operation " + Refusal.quote(event.getOperation())
                    + " is one of Tideline's own, and only a staff token may give it");
        }
    }

    /** Emits an event that the caller may write, and returns its audience. */
    @CanIgnoreReturnValue
    public Audience emit(NewEvent event) {
        Written written = audienceOf(event);
        checkFields(event);
        step.emitEncoded(envelopes.encode(event, written.encoded(), step.nextSeq()));
        return written.audience();
    }

    private Written audienceOf(NewEvent event) {
        return audiences.computeIfAbsent(
                new Target(event.getWorkspaceId(), event.getBrandId(), event.getMemberId()), target -> {
                    Audience audience = ScopeAccess.writable(
                            step.viewer(), target.workspaceId(), target.brandId(), target.memberId());
                    return new Written(audience, audience.toByteArray());
                });
    }
}
