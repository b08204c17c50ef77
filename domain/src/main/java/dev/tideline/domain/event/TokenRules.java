package dev.tideline.domain.event;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.v1.TokenRevocation;

/** When a token that was valid no longer is. The projector judges each call by it, and the gateway each open one. */
public final class TokenRules {
    private TokenRules() {}

    public static boolean isRevoked(Caller caller, TokenRevocation revocation) {
        return revocation.getMemberId().equals(caller.getSubject())
                && (revocation.getIncludesStaff() || !caller.getStaff())
                && caller.getIssuedAtEpochSecond() <= revocation.getThroughEpochSecond();
    }

    public static Refusal outlivedItsTenant() {
        return Code.UNAUTHENTICATED.because("the token was made before its tenant was deleted");
    }

    public static Refusal revoked() {
        return Code.UNAUTHENTICATED.because("the token has been revoked");
    }

    public static Refusal expired() {
        return Code.UNAUTHENTICATED.because("the token has expired");
    }

    public static Refusal notAMember(Caller caller) {
        return Code.PERMISSION_DENIED.because(Refusal.quote(caller.getSubject()) + " is not a member of this tenant");
    }

    public static Refusal tenantDeleted(String tenant) {
        return Code.NOT_FOUND.because(
                "tenant " + Refusal.quote(tenant) + " was deleted; CreateTenant with a new token starts it afresh");
    }

    /** For a tenant that has never existed, which a client is not told. */
    public static Refusal noTenant(Caller caller) {
        return caller.getStaff()
                ? Code.NOT_FOUND.because(
                        "tenant " + Refusal.quote(caller.getTenant()) + " does not exist: call CreateTenant first")
                : notAMember(caller);
    }
}
