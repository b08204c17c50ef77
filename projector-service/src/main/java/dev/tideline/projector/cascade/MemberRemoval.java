package dev.tideline.projector.cascade;

import dev.tideline.projector.member.MemberDecisions;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.webhook.WebhookDecisions;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RemoveMemberRequest;

/** RemoveMember, with what it does to other subjects. */
public final class MemberRemoval {
    private MemberRemoval() {}

    public static OperationResponse.Builder remove(Step step, RemoveMemberRequest request) {
        OperationResponse.Builder response = MemberDecisions.remove(step, request);
        WebhookDecisions.disableThoseOf(step, request.getId());
        return response;
    }
}
