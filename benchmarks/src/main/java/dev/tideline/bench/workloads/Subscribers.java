package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.EventLog;
import dev.tideline.bench.systems.Processes;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** The workloads with many subscribers, each on a connection of its own. */
final class Subscribers {
    private static final int WAVE = 250;
    private static final int WINDOW = 512;
    private static final int EVENTS_PER_SECOND = 100;
    private static final int EVENTS_BEHIND = 100;

    private Subscribers() {}

    /** Deliveries a second, with the slowest reader held within a window of the last event sent. */
    static Sample fanOut(Contender contender, int count, Timing timing) {
        try (EventLog log = contender.broker().channel(count);
                Loop loop = new Loop()) {
            Window window = new Window(count, log.writers(loop, contender.encoding(), WINDOW, 1));
            connect(loop, log, contender.encoding(), count, window::delivered);
            window.fill();
            Sample sample = Meter.steady(loop, log.server(), timing, () -> window.deliveries);
            window.open = false;
            loop.await("the last deliveries", () -> window.deliveries == window.sent * count);
            return sample;
        }
    }

    /** The 99th percentile of the milliseconds from a send to each of its deliveries. */
    static Sample latency(Contender contender, int count, Timing timing) {
        try (EventLog log = contender.broker().channel(count);
                Loop loop = new Loop()) {
            Arrivals arrivals = new Arrivals();
            connect(loop, log, contender.encoding(), count, arrivals::add);
            List<Lane> writers = log.writers(loop, contender.encoding(), Paced.LANES, 1);
            int unmeasured =
                    Paced.run(loop, writers, EVENTS_PER_SECOND, timing.warmUp()).size();
            Meter meter = new Meter(loop, log.server());
            List<Paced.Write> writes =
                    Paced.run(loop, writers, EVENTS_PER_SECOND, Paced.forPercentile(timing, EVENTS_PER_SECOND));
            loop.await("the last deliveries", () -> arrivals.count == (long) (unmeasured + writes.size()) * count);
            Sample cost = meter.rate((long) writes.size() * count);
            return cost.withValue(Meter.percentile(99, writes.stream().flatMapToLong(arrivals::delays)) / 1e6);
        }
    }

    /** KiB of the server's memory for each idle subscriber. */
    static Sample memory(Contender contender, int count) {
        return memory(contender.broker().channel(count), contender.encoding(), count);
    }

    /** The same on a log that it takes over. */
    static Sample memory(EventLog log, Encoding encoding, int count) {
        try (log;
                Loop loop = new Loop()) {
            log.server().settle();
            Processes.Memory before = log.server().memory();
            List<InOrder> readers = connect(loop, log, encoding, count, seq -> {});
            log.server().settle();
            long bytes = log.server().memory().bytesSince(before);
            write(loop, log, 1);
            awaitSeq(loop, readers, log.startSeq() + 1);
            return Sample.of(bytes / 1024.0 / count);
        }
    }

    /** The seconds until clients that all connect at once have the events that they missed. */
    static Sample storm(EventLog log, int count, long head) {
        try (Loop loop = new Loop()) {
            Meter meter = new Meter(loop, log.server());
            List<InOrder> readers = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                readers.add(new InOrder(head - EVENTS_BEHIND, seq -> {}));
                log.subscribe(loop, Encoding.BINARY, i, head - EVENTS_BEHIND, readers.get(i));
                loop.flush();
            }
            awaitSeq(loop, readers, head);
            double seconds = meter.seconds();
            return meter.rate(count).withValue(seconds);
        }
    }

    /** Writes the events that the storm's clients miss, and returns the head. */
    static long fallBehind(EventLog log) {
        try (Loop loop = new Loop()) {
            return write(loop, log, EVENTS_BEHIND);
        }
    }

    private static long write(Loop loop, EventLog log, int events) {
        Load load = new Load(loop, log.writers(loop, Encoding.BINARY, events, 1), events);
        load.finish();
        return load.highestSeq();
    }

    private static List<InOrder> connect(Loop loop, EventLog log, Encoding encoding, int count, LongConsumer onEvent) {
        List<InOrder> readers = new ArrayList<>();
        for (int first = 0; first < count; first += WAVE) {
            for (int i = first; i < Math.min(count, first + WAVE); i++) {
                readers.add(new InOrder(log.startSeq(), onEvent));
                log.subscribe(loop, encoding, i, log.startSeq(), readers.get(i));
            }
            readers.subList(first, readers.size()).forEach(reader -> loop.await("a subscription", reader::isReady));
        }
        return readers;
    }

    private static void awaitSeq(Loop loop, List<InOrder> readers, long seq) {
        readers.forEach(reader -> loop.await("a delivery", () -> reader.last() == seq));
    }

    /** Sends another event whenever one has reached every reader. */
    private static final class Window {
        private final int readers;
        private final ArrayDeque<Lane> idle;
        private final int[] received = new int[WINDOW];
        private long receivedByAll;
        long sent;
        long deliveries;
        boolean open = true;

        Window(int readers, List<Lane> lanes) {
            this.readers = readers;
            idle = new ArrayDeque<>(lanes);
        }

        void delivered(long seq) {
            deliveries++;
            int slot = (int) (seq % WINDOW);
            if (++received[slot] == readers) {
                received[slot] = 0;
                receivedByAll++;
                fill();
            }
        }

        void fill() {
            while (open && sent - receivedByAll < WINDOW && !idle.isEmpty()) {
                Lane lane = idle.remove();
                sent++;
                lane.call(seq -> {
                    idle.add(lane);
                    fill();
                });
            }
        }
    }

    /** When each event arrived. A delivery can overtake the answer that tells which write got its seq. */
    private static final class Arrivals {
        private final Map<Long, LongStream.Builder> nanosBySeq = new HashMap<>();
        long count;

        void add(long seq) {
            count++;
            of(seq).add(System.nanoTime());
        }

        LongStream delays(Paced.Write write) {
            return of(write.seq()).build().map(arrived -> arrived - write.sentNanos());
        }

        private LongStream.Builder of(long seq) {
            return nanosBySeq.computeIfAbsent(seq, first -> LongStream.builder());
        }
    }
}
