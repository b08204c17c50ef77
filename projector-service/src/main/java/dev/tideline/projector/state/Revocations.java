package dev.tideline.projector.state;

import dev.tideline.domain.event.TokenRules;
import dev.tideline.internal.Caller;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.TokenRevocation;

/** The rows about revoked tokens, and the check that every call passes. */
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

    public static void apply(Edit edit, Envelope event) {
        TokenRevocation revocation = event.getRevocation();
        edit.put(latest(edit.state(), event.getTenant(), revocation.getMemberId(), false), revocation);
        if (revocation.getIncludesStaff()) {
            edit.put(latest(edit.state(), event.getTenant(), revocation.getMemberId(), true), revocation);
        }
    }

    private static Slot<TokenRevocation> latest(TenantState state, String tenant, String subject, boolean staff) {
        return state.snapshot().in(LATEST).at(tenant).at(subject).at(staff ? "staff" : "");
    }
}
