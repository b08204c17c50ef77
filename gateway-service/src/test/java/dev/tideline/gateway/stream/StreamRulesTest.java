package dev.tideline.gateway.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.kafka.Windows;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamRulesTest {
    @Test
    void aMemberAtItsLimitOfStreamsIsToldToRetryAndOthersAreNot() {
        Duration day = Duration.ofDays(1);
        StreamRules rules = new StreamRules(
                new StreamSettings(day, 2),
                new Windows(new Windows.FeedWindow(day), new Windows.StreamWindow(day, 1)),
                Clock.systemUTC(),
                new SimpleMeterRegistry());
        Caller al = Caller.newBuilder().setTenant("acme").setSubject("al").build();
        assertThat(List.of(rules.enter(al), rules.enter(al))).containsOnly(true);

        assertThatThrownBy(() -> rules.checkRoom(al))
                .hasFieldOrPropertyWithValue("code", Code.RESOURCE_EXHAUSTED)
                .hasFieldOrPropertyWithValue("retryAfterSeconds", 5);
        rules.checkRoom(al.toBuilder().setTenant("other").build());
        rules.leave(al);
        assertThat(List.of(rules.enter(al), rules.enter(al))).containsExactly(true, false);
    }
}
