package dev.tideline.projector.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.TokenCutoff;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which tokens a deletion or a revocation refuses, also when the clock has been wrong. */
class TokenAgeTest {
    private static final long HOURS_FAST_MS = Duration.ofHours(3).toMillis();

    private final MemoryProjector projector = MemoryProjector.withMembers("al");
    private final long second = projector.nowMs / 1000;

    @ParameterizedTest
    @ValueSource(strings = {"", "other"})
    void deleteTenantMustNameItsTenant(String named) {
        assertThatThrownBy(() -> projector.staff("DeleteTenant", "tenant: %s", named))
                .hasFieldOrPropertyWithValue("code", Code.INVALID_ARGUMENT)
                .hasMessageNotContaining(Calls.TENANT);
    }

    @Test
    void aDeletedTenantsTokensOpenNoLaterOne() {
        Caller oldStaff = issued(Calls.STAFF, second);
        Operation create = Calls.keyed("k", Calls.operation(oldStaff, "CreateTenant", ""));
        List<Caller> old = List.of(oldStaff, issued(Calls.client("al"), second), issued(Calls.STAFF, 0));
        projector.staff("DeleteTenant", "tenant: %s", Calls.TENANT);

        old.forEach(caller -> assertRefused(caller, Code.NOT_FOUND));
        assertThatThrownBy(() -> projector.call(create)).hasFieldOrPropertyWithValue("code", Code.UNAUTHENTICATED);

        projector.nowMs += 5000;
        projector.call(Calls.operation(issued(Calls.STAFF, second + 1), "CreateTenant", ""));
        projector.staff("AddMember", "id: 'al'");
        projector.sweepAll();
        old.forEach(caller -> assertRefused(caller, Code.UNAUTHENTICATED));
        assertThat(projector.state(issued(Calls.client("al"), earliestIssue())).hasMe())
                .isTrue();
    }

    @Test
    void aWriteWhileTheClockWasFastLocksNobodyOut() {
        projector.nowMs += HOURS_FAST_MS;
        projector.staff("Publish", "events {type: 'a.b'}");
        projector.nowMs -= HOURS_FAST_MS;

        projector.staff("RevokeTokens", "member_id: 'al'");

        assertRefused(issued(Calls.client("al"), second), Code.UNAUTHENTICATED);
        assertThat(earliestIssue()).isEqualTo(second + 1);
    }

    @Test
    void afterARevocationWhileTheClockWasFastNewTokensWorkAndCanBeRevoked() {
        projector.nowMs += HOURS_FAST_MS;
        projector.staff("RevokeTokens", "member_id: 'al'");
        projector.nowMs -= HOURS_FAST_MS;

        for (int round = 0; round < 3; round++) {
            Caller al = issued(Calls.client("al"), earliestIssue());
            assertThat(projector.state(al).hasMe()).isTrue();
            projector.staff("RevokeTokens", "member_id: 'al'");
            assertRefused(al, Code.UNAUTHENTICATED);
        }
    }

    private long earliestIssue() {
        return projector
                        .read(TokenCutoff.parser(), Calls.query(Calls.STAFF, "IssueToken", "member_id: 'al'"))
                        .getRefusedThroughEpochSecond()
                + 1;
    }

    private void assertRefused(Caller caller, Code code) {
        assertThatThrownBy(() -> projector.state(caller)).hasFieldOrPropertyWithValue("code", code);
        assertThatThrownBy(() ->
                        projector.call(Calls.operation(caller, "Publish", "events {type: 'a.b' member_id: 'al'}")))
                .hasFieldOrPropertyWithValue("code", code);
    }

    private static Caller issued(Caller caller, long atSecond) {
        return caller.toBuilder().setIssuedAtEpochSecond(atSecond).build();
    }
}
