package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Processes;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** Counts time, CPU and received bytes from its creation. */
final class Meter {
    private final Loop loop;
    private final Processes server;
    private final double serverCpu;
    private final double clientCpu;
    private final long bytes;
    private final long started;

    Meter(Loop loop, Processes server) {
        this.loop = loop;
        this.server = server;
        serverCpu = server.cpuSeconds();
        clientCpu = Processes.self().cpuSeconds();
        bytes = loop.bytesRead();
        started = System.nanoTime();
    }

    /** The rate of a load that is already running, after its warm-up. */
    static Sample steady(Loop loop, Processes server, Timing timing, LongSupplier work) {
        loop.runFor(timing.warmUp());
        // Answers come in bursts. Starting and ending just after one keeps a part of a burst from counting as a whole.
        long before = nextProgress(loop, work);
        Meter meter = new Meter(loop, server);
        loop.runFor(timing.measure());
        return meter.rate(nextProgress(loop, work) - before);
    }

    /** The rate of calls with every lane busy. */
    static Sample saturated(Loop loop, Processes server, Timing timing, List<Lane> lanes) {
        Load load = new Load(loop, lanes);
        Sample sample = steady(loop, server, timing, load::answered);
        load.stop();
        return sample;
    }

    /** The median microseconds of calls that are made one at a time. */
    static double alone(Loop loop, Lane lane, int calls) {
        long[] nanos = new long[calls];
        for (int i = 0; i < calls; i++) {
            long start = System.nanoTime();
            new Load(loop, List.of(lane), 1).finish();
            nanos[i] = System.nanoTime() - start;
        }
        return percentile(50, LongStream.of(nanos)) / 1e3;
    }

    static long percentile(int percent, LongStream values) {
        long[] sorted = values.sorted().toArray();
        return sorted[(int) ((long) sorted.length * percent / 100)];
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    double seconds() {
        return elapsed().toNanos() / 1e9;
    }

    /** Units of work a second. */
    Sample rate(long work) {
        double seconds = seconds();
        double cpu = server.cpuSeconds() - serverCpu;
        return new Sample(
                work / seconds,
                cpu > 0 ? work / cpu : 0,
                cpu / seconds,
                (Processes.self().cpuSeconds() - clientCpu) / seconds,
                (double) (loop.bytesRead() - bytes) / work);
    }

    private static long nextProgress(Loop loop, LongSupplier work) {
        long before = work.getAsLong();
        loop.await("progress", () -> work.getAsLong() > before);
        return work.getAsLong();
    }
}
