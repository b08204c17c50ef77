package dev.tideline.projector.access;

import dev.tideline.micro.Orders;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.v1.NewEvent;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** One published event's envelope, encoded. */
@State(Scope.Thread)
public class EnvelopesBenchmark {
    private final List<NewEvent> events = Orders.requests();

    @Benchmark
    @OperationsPerInvocation(Orders.COUNT)
    public void fast(Blackhole out) {
        PublishedEnvelopes envelopes = new PublishedEnvelopes(Orders.USUAL);
        byte[] audience = Orders.BRAND.toByteArray();
        events.forEach(event -> out.consume(envelopes.encode(event, audience, 1000)));
    }

    @Benchmark
    @OperationsPerInvocation(Orders.COUNT)
    public void plain(Blackhole out) {
        events.forEach(event -> out.consume(SavedEvent.of(Orders.envelope(event, 1000))));
    }
}
