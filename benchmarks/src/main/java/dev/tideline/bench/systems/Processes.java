package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the processes of one system use, as Linux tells it. There are none for a deployment known only by its URL. */
public record Processes(List<ProcessHandle> handles, boolean java) {
    private static final Pattern MAPPING = Pattern.compile("(?ms)^([0-9a-f]+)-[0-9a-f]+ .*?^Anonymous: +(\\d+) kB");
    private static final Pattern LIVE_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");
    /** A JVM maps a heap of up to 30 GiB below this address, and its native allocations far above. */
    private static final long HEAP_END = 32L << 30;

    /** A JVM's resident heap shows its collector's policy, not what it holds, so its live objects count instead. */
    public record Memory(long liveHeapBytes, long residentBytes) {
        public long bytes() {
            return liveHeapBytes + residentBytes;
        }

        /** Memory that went back to the system in the meantime does not offset what the heap gained. */
        public long bytesSince(Memory before) {
            return liveHeapBytes - before.liveHeapBytes + Math.max(0, residentBytes - before.residentBytes);
        }
    }

    public static Processes self() {
        return new Processes(List.of(ProcessHandle.current()), true);
    }

    public double cpuSeconds() {
        return handles.stream()
                .mapToDouble(process -> process.info()
                                .totalCpuDuration()
                                .orElseThrow(() -> new IllegalStateException("process " + process + " has ended"))
                                .toNanos()
                        / 1e9)
                .sum();
    }

    /** Waits up to 5 s for background work, such as compaction, to end. */
    public void settle() {
        Duration step = Duration.ofMillis(100);
        for (int i = 0; i < 50; i++) {
            double before = cpuSeconds();
            LockSupport.parkNanos(step.toNanos());
            if (cpuSeconds() - before < 0.025) {
                return;
            }
        }
    }

    public void requireKnown() {
        if (handles.isEmpty()) {
            throw new IllegalStateException("with --url, this workload needs --pids");
        }
    }

    public Memory memory() {
        requireKnown();
        long live = 0;
        long resident = 0;
        try {
            for (ProcessHandle process : handles) {
                live += java ? liveHeapBytes(process) : 0;
                resident += residentBytes(process);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Memory(live, resident);
    }

    private long residentBytes(ProcessHandle process) throws IOException {
        return MAPPING.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/smaps")))
                .results()
                .filter(mapping -> !java || Long.parseUnsignedLong(mapping.group(1), 16) >= HEAP_END)
                .mapToLong(mapping -> Long.parseLong(mapping.group(2)) << 10)
                .sum();
    }

    private static long liveHeapBytes(ProcessHandle process) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Matcher total = LIVE_TOTAL.matcher(output);
        if (!total.find()) {
            throw new IllegalStateException("jcmd failed: " + output);
        }
        return Long.parseLong(total.group(1));
    }
}
