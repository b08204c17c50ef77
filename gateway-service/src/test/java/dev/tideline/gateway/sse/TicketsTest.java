package dev.tideline.gateway.sse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TicketsTest {
    private static final Caller ADA = Caller.newBuilder()
            .setTenant("acme")
            .setSubject("ada")
            .setExpiresAtMs(3_600_000)
            .build();
    private static final String TICKET = gateway("shared", 0).issue(ADA).text();

    private static Tickets gateway(String secret, long nowMs) {
        return new Tickets(secret.repeat(8), Clock.fixed(Instant.ofEpochMilli(nowMs), ZoneOffset.UTC));
    }

    @Test
    void anyGatewayWithTheSecretTakesItForAMinute() {
        assertThat(gateway("shared", 59_999).redeem(TICKET)).isEqualTo(ADA);
        assertThatThrownBy(() -> gateway("shared", 60_000).redeem(TICKET)).hasMessageContaining("expired");
        assertThatThrownBy(() -> gateway("other", 0).redeem(TICKET)).isInstanceOf(Refusal.class);
    }

    @Test
    void itNeverOutlivesItsToken() {
        Tickets.Ticket late = gateway("shared", 3_590_000).issue(ADA);
        assertThat(late.expiresAtMs()).isEqualTo(ADA.getExpiresAtMs());
        assertThatThrownBy(() -> gateway("shared", ADA.getExpiresAtMs()).redeem(late.text()))
                .hasMessageContaining("expired");
    }

    @Property(seed = "1", tries = 500)
    void oneWithChangedContentIsRefused(@ForAll int place, @ForAll char inserted) {
        int at = Math.floorMod(place, TICKET.lastIndexOf('.'));
        String damaged = TICKET.substring(0, at + 1) + inserted + TICKET.substring(at + 1);
        assertThatThrownBy(() -> gateway("shared", 0).redeem(damaged)).isInstanceOf(Refusal.class);
    }
}
