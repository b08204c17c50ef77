package dev.tideline.gateway.stream;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.kafka.Windows;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What all of a gateway's streams share: settings, the clock, and the counts of what happens to them. */
public final class StreamRules {
    final StreamSettings settings;
    final Windows.StreamWindow window;
    final Clock clock;
    final Counter drops;
    final Counter resyncs;
    private final Map<Holder, Integer> open = new ConcurrentHashMap<>();

    private record Holder(String tenant, String subject) {}

    public StreamRules(StreamSettings settings, Windows windows, Clock clock, MeterRegistry meters) {
        this.settings = settings;
        this.clock = clock;
        window = windows.stream();
        drops = Counter.builder("tideline.streams.dropped")
                .description("Streams ended for falling behind")
                .register(meters);
        resyncs = Counter.builder("tideline.streams.resyncs")
                .description("Streams told to resync")
                .register(meters);
        Gauge.builder(
                        "tideline.streams.open",
                        () -> open.values().stream().mapToInt(Integer::intValue).sum())
                .description("Open streams")
                .register(meters);
    }

    void checkRoom(Caller caller) {
        if (open.getOrDefault(holder(caller), 0) >= settings.maxPerMember()) {
            throw tooMany();
        }
    }

    /** Counts a stream, and tells whether it is within the member's limit. */
    boolean enter(Caller caller) {
        return open.merge(holder(caller), 1, Integer::sum) <= settings.maxPerMember();
    }

    void leave(Caller caller) {
        open.computeIfPresent(holder(caller), (holder, count) -> count == 1 ? null : count - 1);
    }

    Refusal tooMany() {
        return Refusal.overloaded("the caller is at the limit of " + settings.maxPerMember() + " open streams", 5);
    }

    private static Holder holder(Caller caller) {
        return new Holder(caller.getTenant(), caller.getSubject());
    }
}
