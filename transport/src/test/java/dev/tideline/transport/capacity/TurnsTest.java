package dev.tideline.transport.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class TurnsTest {
    private final Turns turns = new Turns(4);
    private final Map<String, Sinks.One<String>> started = new LinkedHashMap<>();

    @Test
    void aFloodLeavesSlotsForOthersAndTenantsTakeTurns() {
        Stream.of("a1", "a2", "a3", "a4", "b1", "b2", "b3", "c1", "d1").forEach(this::submit);
        assertThat(started.keySet()).containsExactly("a1", "a2", "b1", "c1");

        finish("a1");
        assertThat(started.keySet()).endsWith("c1", "d1");

        Stream.of("c1", "d1", "a2", "b1").forEach(this::finish);
        assertThat(started.keySet()).endsWith("d1", "a3", "b2");
    }

    @Test
    void cancelledWorkDoesNotStartButKeepsItsSlotIfItHas() {
        List<Disposable> calls =
                Stream.of("a1", "a2", "a3", "a4").map(this::submit).toList();
        calls.get(0).dispose();
        calls.get(2).dispose();
        assertThat(started.keySet()).containsExactly("a1", "a2");

        finish("a1");
        assertThat(started.keySet()).containsExactly("a1", "a2", "a4");
    }

    private Disposable submit(String name) {
        return turns.take(
                        name.substring(0, 1),
                        Mono.defer(() -> started.computeIfAbsent(name, absent -> Sinks.one())
                                .asMono()))
                .subscribe();
    }

    private void finish(String name) {
        started.get(name).tryEmitValue(name).orThrow();
    }
}
