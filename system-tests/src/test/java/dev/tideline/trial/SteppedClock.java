package dev.tideline.trial;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;

/** The wall clock of the processes that are started with its environment, through libfaketime. */
final class SteppedClock {
    private final Path file;

    SteppedClock(Path file) {
        this.file = file;
        set(Duration.ZERO);
    }

    Map<String, String> environment() {
        return Map.of(
                // The loader fills in $LIB.
                "LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1",
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                "NO_FAKE_STAT", "1");
    }

    /** They notice within two seconds. */
    void set(Duration ahead) {
        try {
            Path draft = Files.writeString(
                    file.resolveSibling(file.getFileName() + ".new"), "%+d%n".formatted(ahead.toSeconds()));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
