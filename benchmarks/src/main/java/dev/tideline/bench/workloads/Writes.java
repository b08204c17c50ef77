package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.EventLog;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import java.util.List;

/** The workloads that only write. */
final class Writes {
    static final int BATCH_EVENTS = 500;
    static final int BATCH_LANES = 16;

    private Writes() {}

    /** Fsynced events a second. */
    static Sample fsynced(Contender contender, int inFlight, int eventsPerCall, Timing timing) {
        try (EventLog log = contender.broker().fsyncedLog();
                Loop loop = new Loop()) {
            Load load = new Load(loop, log.writers(loop, contender.encoding(), inFlight, eventsPerCall));
            Sample sample = Meter.steady(loop, log.server(), timing, () -> load.answered() * eventsPerCall);
            load.stop();
            InOrder.check("head", log.startSeq() + load.answered() * eventsPerCall, load.highestSeq());
            return sample;
        }
    }

    /** The median milliseconds of a write that has the server to itself. */
    static Sample lone(Contender contender, Timing timing) {
        try (EventLog log = contender.broker().fsyncedLog();
                Loop loop = new Loop()) {
            Lane lane = log.writers(loop, contender.encoding(), 1, 1).get(0);
            Sample cost = Meter.saturated(loop, log.server(), timing.halved(), List.of(lane));
            int calls =
                    (int) Math.max(1, cost.value() * timing.halved().measure().toMillis() / 1000);
            return cost.withValue(Meter.alone(loop, lane, calls) / 1e3);
        }
    }

    /** Fills a log with whole batches, and returns its head. */
    static long fill(EventLog log, int events) {
        try (Loop loop = new Loop()) {
            Load load = new Load(
                    loop, log.writers(loop, Encoding.BINARY, BATCH_LANES, BATCH_EVENTS), events / BATCH_EVENTS);
            load.finish();
            return load.highestSeq();
        }
    }
}
