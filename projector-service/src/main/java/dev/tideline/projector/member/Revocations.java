package dev.tideline.projector.member;

import dev.tideline.internal.Caller;
import dev.tideline.projector.step.Audiences;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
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

    public static OperationResponse.Builder revoke(Step step, String tenant, RevokeTokensRequest request) {
        String id = request.getMemberId();
        step.viewer().requireAdminOr(id);
        boolean includesStaff = step.viewer().isStaff();
        long second = TimeUnit.MILLISECONDS.toSeconds(step.nowMs());
        if (latest(step.state(), tenant, id, includesStaff).orEmpty().getThroughEpochSecond() < second) {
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
