package dev.tideline.projector.member;

import dev.tideline.internal.Caller;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.step.Audiences;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.projector.tenant.Tenants;
import dev.tideline.runtime.event.OwnType;
import dev.tideline.runtime.event.TokenRules;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RevokeTokensRequest;
import dev.tideline.v1.TokenRevocation;
import java.util.concurrent.TimeUnit;

/** RevokeTokens: its decision, its applier and the check that every call passes. */
public final class Revocations {
    /** The latest revocation of a subject's tokens on each plane. It outlives its tenant, as the tokens may. */
    private static final Table<TokenRevocation> LATEST = Table.cached('v', TokenRevocation.getDefaultInstance());

    private Revocations() {}

    public static boolean refuses(TenantState state, Caller caller) {
        return TokenRules.isRevoked(
                caller,
                latest(state, caller.getTenant(), caller.getSubject(), caller.getStaff())
                        .orEmpty());
    }

    /** The last second whose tokens are refused to a subject. */
    public static long refusedThrough(TenantState state, HeadRow head, String subject, boolean staff) {
        return Math.max(
                Tenants.tokensRefusedThrough(head),
                latest(state, head.getTenant(), subject, staff).orEmpty().getThroughEpochSecond());
    }

    public static OperationResponse.Builder revoke(Step step, String tenant, RevokeTokensRequest request) {
        String id = request.getMemberId();
        step.viewer().requireAdminOr(id);
        boolean includesStaff = step.viewer().isStaff();
        HeadRow head = Tenants.heads(step.state().cut()).at(tenant).orEmpty();
        long now = TimeUnit.MILLISECONDS.toSeconds(step.clockMs());
        // Where the clock has been set back, IssueToken has dated its tokens just past what is refused already.
        long ahead = Math.max(
                refusedThrough(step.state(), head, id, false), refusedThrough(step.state(), head, id, includesStaff));
        long second = ahead > now ? ahead + 1 : now;
        if (refusedThrough(step.state(), head, id, includesStaff) < second) {
            step.emit(step.event(OwnType.TOKENS_REVOKED, Audiences.self(id), id)
                    .setRevocation(TokenRevocation.newBuilder()
                            .setMemberId(id)
                            .setThroughEpochSecond(second)
                            .setIncludesStaff(includesStaff)));
        }
        return Step.response();
    }

    public static void apply(Edit edit, Envelope event) {
        TokenRevocation revocation = event.getRevocation();
        edit.put(latest(edit.state(), event.getTenant(), revocation.getMemberId(), false), revocation);
        if (revocation.getIncludesStaff()) {
            edit.put(latest(edit.state(), event.getTenant(), revocation.getMemberId(), true), revocation);
        }
    }

    private static Slot<TokenRevocation> latest(TenantState state, String tenant, String subject, boolean staff) {
        return state.cut().in(LATEST).at(tenant).at(subject).at(staff ? "staff" : "");
    }
}
