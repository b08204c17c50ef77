package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** What the processes of one system use, as Linux tells it. There are none for a deployment known only by its URL. */
public record Processes(List<ProcessHandle> handles, boolean java) {
    private static final Pattern MAPPING = Pattern.compile("(?ms)^([0-9a-f]+)-[0-9a-f]+ .*?^Anonymous: +(\\d+) kB");
    private static final Pattern FREE_RATIO = Pattern.compile("-XX:M..HeapFreeRatio=\\d+");
    /** A JVM maps a heap of up to 30 GiB below this address, and its native allocations far above. */
    private static final long HEAP_END = 32L << 30;

    /** Anonymous resident memory: a JVM's heap, and all else. */
    public record Memory(long heapBytes, long otherBytes) {
        public long bytes() {
            return heapBytes + otherBytes;
        }

        /** Memory that went back to the system in the meantime does not offset what the heap gained. */
        public long bytesSince(Memory before) {
            return heapBytes - before.heapBytes + Math.max(0, otherBytes - before.otherBytes);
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

    /** A JVM is first made to give back its free heap. Else it would show its whole heap, or no growth at all. */
    public Memory memory() {
        requireKnown();
        long heap = 0;
        long other = 0;
        try {
            for (ProcessHandle process : handles) {
                List<String> ratios = java ? shrinkHeap(process) : List.of();
                heap += java ? leastHeapBytes(process) : 0;
                other += residentBytes(process, false);
                for (String ratio : ratios) {
                    String[] flag = ratio.substring("-XX:".length()).split("=", 2);
                    var unused = jcmd(process, "VM.set_flag " + flag[0] + " " + flag[1]);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Memory(heap, other);
    }

    /** Returns the flags to set again, the upper bound first. */
    private static List<String> shrinkHeap(ProcessHandle process) throws IOException {
        List<String> ratios = new ArrayList<>(List.of("-XX:MaxHeapFreeRatio=70", "-XX:MinHeapFreeRatio=40"));
        FREE_RATIO
                .matcher(jcmd(process, "VM.flags"))
                .results()
                .forEach(flag -> ratios.set(flag.group().contains("Max") ? 0 : 1, flag.group()));
        var unused = jcmd(process, "VM.set_flag MinHeapFreeRatio 0\nVM.set_flag MaxHeapFreeRatio 0\nGC.run");
        return ratios;
    }

    /** The collector gives the memory back in the background, and takes it again as soon as there is work. */
    private long leastHeapBytes(ProcessHandle process) throws IOException {
        long least = Long.MAX_VALUE;
        for (int look = 0; look < 20; look++) {
            least = Math.min(least, residentBytes(process, true));
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
        return least;
    }

    private long residentBytes(ProcessHandle process, boolean heap) throws IOException {
        return MAPPING.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/smaps")))
                .results()
                .filter(mapping -> heap == (java && Long.parseUnsignedLong(mapping.group(1), 16) < HEAP_END))
                .mapToLong(mapping -> Long.parseLong(mapping.group(2)) << 10)
                .sum();
    }

    /** Each line is a command. */
    private static String jcmd(ProcessHandle process, String commands) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process run = new ProcessBuilder(jcmd, Long.toString(process.pid()), commands)
                .redirectErrorStream(true)
                .start();
        String output = new String(run.getInputStream().readAllBytes(), UTF_8);
        if (run.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("jcmd failed: " + output);
        }
        return output;
    }
}
