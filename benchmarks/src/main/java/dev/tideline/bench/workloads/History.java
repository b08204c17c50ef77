package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.EventLog;
import dev.tideline.bench.systems.Processes;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** A filled log, and the workloads that read it back. */
record History(EventLog log, long head) {
    private static final int PAGE_READERS = 16;
    /** Shared, so that no round reads the pages that an earlier one left in a cache. */
    private static final SplittableRandom RANDOM = new SplittableRandom(1);

    /** The seqs that a reader is to get, by their position from 1. Position 0 is the seq to start after. */
    record Visible(long count, LongUnaryOperator seqAt, LongUnaryOperator successor) {
        static Visible all(long afterSeq, long head) {
            return new Visible(head - afterSeq, position -> afterSeq + position, seq -> seq + 1);
        }

        InOrder readerAfter(long position) {
            return new InOrder(seqAt.applyAsLong(position), successor, seq -> {});
        }
    }

    static History fill(EventLog log, int events) {
        History history = new History(log, Writes.fill(log, events));
        log.server().settle();
        return history;
    }

    /** Full pages a second, each from a random position. */
    static Sample pages(Processes server, Function<Loop, EventLog.Pager> pagers, Visible visible, Timing timing) {
        try (Loop loop = new Loop()) {
            List<Lane> lanes = Stream.generate(() -> pageReader(pagers.apply(loop), visible))
                    .limit(PAGE_READERS)
                    .toList();
            return Meter.saturated(loop, server, timing, lanes);
        }
    }

    static long pageItems(Visible visible) {
        return Math.min(EventLog.PAGE_EVENTS, visible.count());
    }

    Sample pages(Timing timing) {
        return pages(log.server(), log::pager, Visible.all(log.startSeq(), head), timing);
    }

    /** Events a second, over as many whole replays as it takes to fill the time. */
    Sample replay(Encoding encoding, Timing timing) {
        replayFor(encoding, timing.warmUp());
        return replayFor(encoding, timing.measure());
    }

    private Sample replayFor(Encoding encoding, Duration time) {
        try (Loop loop = new Loop()) {
            Meter meter = new Meter(loop, log.server());
            long events = 0;
            do {
                InOrder reader = new InOrder(log.startSeq(), seq -> {});
                log.subscribe(loop, encoding, 0, log.startSeq(), reader);
                loop.await("the end of a replay", () -> reader.last() == head);
                events += head - log.startSeq();
            } while (meter.elapsed().compareTo(time) < 0);
            return meter.rate(events);
        }
    }

    private static Lane pageReader(EventLog.Pager pager, Visible visible) {
        long items = pageItems(visible);
        return answered -> {
            long position = RANDOM.nextLong(visible.count() - items + 1);
            InOrder reader = visible.readerAfter(position);
            pager.read(reader.last(), reader, none -> {
                InOrder.check("a page to end at", visible.seqAt().applyAsLong(position + items), reader.last());
                answered.accept(none);
            });
        };
    }
}
