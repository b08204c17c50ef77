package dev.tideline.cli;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;

/** One line of a terminal, redrawn at most ten times a second. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintStream terminal;
    private long drawnAtNanos = System.nanoTime() - REDRAW_NANOS;

    ProgressBar(PrintStream terminal) {
        this.terminal = terminal;
    }

    void checked(long events) {
        if (events % 1_000 == 0 && due()) {
            terminal.printf(Locale.ROOT, CLEAR_LINE + "Checking: %,d events\r", events);
        }
    }

    void sent(long events, long total) {
        if (due()) {
            int filled = (int) (WIDTH * events / total);
            terminal.printf(
                    Locale.ROOT,
                    CLEAR_LINE + "[%s%s] %,d of %,d events\r",
                    "#".repeat(filled),
                    "-".repeat(WIDTH - filled),
                    events,
                    total);
        }
    }

    private boolean due() {
        long now = System.nanoTime();
        if (now - drawnAtNanos < REDRAW_NANOS) {
            return false;
        }
        drawnAtNanos = now;
        return true;
    }

    @Override
    public void close() {
        terminal.print(CLEAR_LINE);
    }
}
