package dev.tideline.transport.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import org.junit.jupiter.api.Test;

class SharedBudgetTest {
    private final SharedBudget budget = new SharedBudget("memory", () -> 1000);

    @Test
    void theRefusalFallsOnTheTenantThatUsedTheBudgetUp() {
        SharedBudget.Lease hog = budget.lease("hog");
        hog.take(800);

        assertThatThrownBy(() -> budget.lease("hog").take(1)).isInstanceOfSatisfying(Refusal.class, refusal -> {
            assertThat(refusal.code()).isEqualTo(Code.RESOURCE_EXHAUSTED);
            assertThat(refusal.retryAfterSeconds()).isPositive();
        });
        budget.lease("second").take(160);
        budget.lease("quiet").take(10);

        hog.close();
        budget.lease("hog").take(600);
    }

    @Test
    void whatCouldNeverFitIsNotWorthARetry() {
        assertThatThrownBy(() -> budget.lease("acme").take(801))
                .hasMessageContaining("more than any tenant's share")
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.retryAfterSeconds()).isZero());
    }

    @Test
    void streamsAreRefusedWhileCallsStillFit() {
        budget.lease("acme").take(760);

        assertThatThrownBy(() -> budget.checkRoomToLast("acme")).hasMessageContaining("its share");
        assertThat(budget.hasRoom("acme", 40)).isTrue();
    }

    @Test
    void aClosedLeaseHoldsNothing() {
        SharedBudget.Lease lease = budget.lease("acme");
        lease.take(10);
        lease.close();
        lease.take(10);
        lease.set(10);

        assertThat(budget.used()).isZero();
    }
}
