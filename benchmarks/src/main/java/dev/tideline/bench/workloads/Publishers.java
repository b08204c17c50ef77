package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import java.util.List;
import java.util.stream.IntStream;

/** Tenants that take turns to publish. */
final class Publishers {
    private static final int IN_FLIGHT = 1024;
    private static final int QUIET_CALLS_PER_SECOND = 200;

    private final Tideline tideline;
    private final List<byte[]> requests;

    Publishers(Tideline tideline, int count, int eventsPerCall) {
        this.tideline = tideline;
        List<Tenant> tenants = tideline.createTenants(count);
        tideline.runAll(count, i -> tenants.get(i).putWorkspace(Events.WORKSPACE));
        tideline.runAll(count, i -> tenants.get(i).putBrand(Events.BRAND));
        requests = IntStream.range(0, Math.max(count, IN_FLIGHT / eventsPerCall))
                .mapToObj(i -> tenants.get(i % count)
                        .staff()
                        .call(Events.batch(i, eventsPerCall))
                        .bytes(Encoding.BINARY))
                .toList();
    }

    /** Microseconds a call, with the server saturated. */
    Sample busy(Timing timing) {
        try (Loop loop = new Loop()) {
            return Meter.saturated(loop, tideline.processes(), timing, tideline.writers(loop, IN_FLIGHT, requests))
                    .asMicroseconds();
        }
    }

    /** The 99th percentile in milliseconds of a trickle of calls, while the neighbour keeps so many in flight. */
    Sample quiet(Publishers neighbour, int floodLanes, Timing timing) {
        try (Loop loop = new Loop()) {
            List<Lane> lanes = tideline.writers(loop, Paced.LANES, requests);
            Load flood = new Load(loop, tideline.writers(loop, floodLanes, neighbour.requests));
            Paced.run(loop, lanes, QUIET_CALLS_PER_SECOND, timing.warmUp());
            List<Paced.Write> writes =
                    Paced.run(loop, lanes, QUIET_CALLS_PER_SECOND, Paced.forPercentile(timing, QUIET_CALLS_PER_SECOND));
            flood.stop();
            return Sample.of(Meter.percentile(
                            99, writes.stream().mapToLong(write -> write.answeredNanos() - write.sentNanos()))
                    / 1e6);
        }
    }
}
