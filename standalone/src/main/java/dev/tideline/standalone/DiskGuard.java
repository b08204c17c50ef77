package dev.tideline.standalone;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.ingest.WriteGuard;
import dev.tideline.internal.Operation;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.util.unit.DataSize;

/** Refuses writes before the disk is full, because a broker that cannot write stops, and takes the reads down with it. */
final class DiskGuard implements WriteGuard {
    private static final long LOOK_EVERY_NANOS = Duration.ofMillis(50).toNanos();

    private final File directory;
    private final DataSize minFree;
    private volatile long lookedAtNanos = System.nanoTime() - LOOK_EVERY_NANOS;
    private volatile boolean full;

    DiskGuard(Path directory, DataSize minFree) {
        this.directory = directory.toFile();
        this.minFree = minFree;
    }

    @Override
    public void check(Operation operation) {
        long nowNanos = System.nanoTime();
        if (nowNanos - lookedAtNanos >= LOOK_EVERY_NANOS) {
            lookedAtNanos = nowNanos;
            full = directory.getUsableSpace() < minFree.toBytes();
        }
        if (full && !withdrawsAccess(operation)) {
            throw Refusal.overloaded(
                    "the server's disk has less than " + minFree.toMegabytes()
                            + " MiB free; the operation was not applied",
                    30);
        }
    }

    /** Small, and must not wait for an operator. */
    private static boolean withdrawsAccess(Operation operation) {
        return operation.hasRevoke()
                || operation.hasRevokeTokens()
                || operation.hasRemoveMember()
                || operation.hasRemoveChannelMembers()
                || operation.hasDeleteWebhook()
                || operation.getUpdateWebhook().getPaused();
    }
}
