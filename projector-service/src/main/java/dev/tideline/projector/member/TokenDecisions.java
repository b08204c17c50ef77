package dev.tideline.projector.member;

import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Revocations;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.step.Step;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RevokeTokensRequest;
import dev.tideline.v1.TokenRevocation;
import java.util.concurrent.TimeUnit;

/** RevokeTokens. */
public final class TokenDecisions {
    private TokenDecisions() {}

    public static OperationResponse.Builder revoke(Step step, String tenant, RevokeTokensRequest request) {
        String id = request.getMemberId();
        step.viewer().requireAdminOr(id);
        boolean includesStaff = step.viewer().isStaff();
        HeadRow head = Tenants.heads(step.state().snapshot()).at(tenant).orEmpty();
        long now = TimeUnit.MILLISECONDS.toSeconds(step.clockMs());
        // Where the clock has been set back, IssueToken has dated its tokens just past what is refused already.
        long ahead = Math.max(
                Revocations.refusedThrough(step.state(), head, id, false),
                Revocations.refusedThrough(step.state(), head, id, includesStaff));
        long second = ahead > now ? ahead + 1 : now;
        if (Revocations.refusedThrough(step.state(), head, id, includesStaff) < second) {
            step.emit(step.event(OwnType.TOKENS_REVOKED, Audiences.self(id), id)
                    .setRevocation(TokenRevocation.newBuilder()
                            .setMemberId(id)
                            .setThroughEpochSecond(second)
                            .setIncludesStaff(includesStaff)));
        }
        return Step.response();
    }
}
