package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.SetupProblem;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Copies the durable part of a stopped platform's data directory, and puts such a copy back. */
public final class Backups {
    private Backups() {}

    public static void backUp(DataDirectory data, Path target) throws IOException {
        if (!Files.isDirectory(data.kafka())) {
            throw new SetupProblem(data.root() + " holds no Tideline data");
        }
        Closeable lock = data.lock();
        try (lock) {
            copy(data.root(), target);
        }
    }

    public static void restore(Path backup, DataDirectory data) throws IOException {
        if (!Files.isDirectory(new DataDirectory(backup).kafka())) {
            throw new SetupProblem(backup + " is not a Tideline backup");
        }
        copy(backup, data.root());
    }

    /**
     * The target appears whole or not at all. Its first start gives every tenant a new epoch, because the seqs after
     * the copy will be given out again.
     */
    private static void copy(Path source, Path target) throws IOException {
        if (Files.exists(target) && !isEmptyDirectory(target)) {
            throw new SetupProblem(target + " already exists; move it away or name another directory");
        }
        Path parent =
                Files.createDirectories(requireNonNull(target.toAbsolutePath().getParent()));
        Path draft = Files.createTempDirectory(parent, target.getFileName() + ".partial-");
        try {
            for (String name : DataDirectory.DURABLE) {
                if (Files.exists(source.resolve(name))) {
                    FileSystemUtils.copyRecursively(source.resolve(name), draft.resolve(name));
                }
            }
            Files.createFile(new DataDirectory(draft).renewalDue());
            sync(draft);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            FileSystemUtils.deleteRecursively(draft);
        }
    }

    private static void sync(Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.toList()) {
                try (FileChannel file = FileChannel.open(path)) {
                    file.force(true);
                }
            }
        }
    }

    private static boolean isEmptyDirectory(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return false;
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.findAny().isEmpty();
        }
    }
}
