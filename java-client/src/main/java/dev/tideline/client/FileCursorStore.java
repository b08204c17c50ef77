package dev.tideline.client;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Replaces the file whole, so that a crash leaves either the old cursor or the new one. */
record FileCursorStore(Path file) implements CursorStore {
    @Override
    public Optional<String> load() {
        try {
            return Optional.of(Files.readString(file).strip());
        } catch (NoSuchFileException firstRun) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the cursor from " + file, e);
        }
    }

    @Override
    public void save(String cursor) {
        Path next = file.resolveSibling(file.getFileName() + ".next");
        try {
            Files.writeString(next, cursor + "\n", CREATE, TRUNCATE_EXISTING, SYNC);
            Files.move(next, file, ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot save the cursor in " + file, e);
        }
    }
}
