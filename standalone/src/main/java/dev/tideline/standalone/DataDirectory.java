package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.SetupProblem;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** The layout of {@code --data}. Only {@code kafka} and the secrets are the data; the rest is rebuilt from them. */
public record DataDirectory(Path root) {
    private static final int SECRET_BYTES = 32;
    static final List<String> DURABLE = List.of("kafka", "secret", "kafka-admin-password", "kafka-reader-password");

    Path kafka() {
        return root.resolve("kafka");
    }

    Path projector() {
        return root.resolve("projector");
    }

    Path gateway() {
        return root.resolve("gateway");
    }

    public Path logFile() {
        return root.resolve("logs").resolve("tideline.log");
    }

    /** Where the broker listened last. */
    public Path kafkaAddress() {
        return root.resolve("kafka-address");
    }

    /** Present from a restore until every tenant has a new epoch. */
    Path renewalDue() {
        return root.resolve("renew-epochs");
    }

    public Path secretFile() {
        return root.resolve("secret");
    }

    String adminPassword() {
        return secretIn(root.resolve("kafka-admin-password"));
    }

    public String readerPassword() {
        return secretIn(root.resolve("kafka-reader-password"));
    }

    /** Keeps every other Tideline out until it is closed or the process ends. */
    public Closeable lock() {
        try {
            createPrivate(root);
            FileChannel file =
                    FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(file)) {
                file.close();
                throw new SetupProblem("The data directory " + root + " is in use by a running Tideline");
            }
            return file;
        } catch (IOException e) {
            throw new SetupProblem("Cannot use " + root + " as the data directory: " + e);
        }
    }

    /** The file's secret, which is made on first use. */
    public static String secretIn(Path file) {
        try {
            if (!Files.exists(file)) {
                byte[] random = new byte[SECRET_BYTES];
                new SecureRandom().nextBytes(random);
                // A temporary file is readable by its owner alone.
                Path draft = Files.createTempFile(
                        requireNonNull(file.toAbsolutePath().getParent()), "secret", null);
                Files.writeString(
                        draft,
                        HexFormat.of().formatHex(random) + "\n",
                        StandardOpenOption.SYNC,
                        StandardOpenOption.WRITE);
                Files.move(draft, file);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new SetupProblem("Cannot read or make " + file + ": " + e);
        }
    }

    /** A directory that is made here is its owner's alone, as it holds every tenant's data. */
    static void createPrivate(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            Files.createDirectories(requireNonNull(directory.toAbsolutePath().getParent()));
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }
}
