package dev.tideline.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class TenantRatesTest {
    @Test
    void aTenantOverItsRateIsToldWhenToRetryAndOthersGoOn() {
        TenantRates rates = new TenantRates(1);
        rates.check(fullPublish("a"));

        assertThatThrownBy(() -> rates.check(fullPublish("a"))).isInstanceOfSatisfying(Refusal.class, refusal -> {
            assertThat(refusal.code()).isEqualTo(Code.RESOURCE_EXHAUSTED);
            assertThat(refusal.retryAfterSeconds()).isPositive();
        });
        rates.check(fullPublish("b"));
    }

    private static Operation fullPublish(String tenant) {
        return Operation.newBuilder()
                .setCaller(Caller.newBuilder().setTenant(tenant))
                .setPublish(PublishRequest.newBuilder()
                        .addAllEvents(Collections.nCopies(1000, NewEvent.getDefaultInstance())))
                .build();
    }
}
