package dev.tideline.kafka;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Looks up where partitions end. One look-up serves all who ask during another. */
public final class EndOffsets {
    private final Admin admin;
    private final Map<TopicPartition, Lookups> lookups = new ConcurrentHashMap<>();

    public EndOffsets(Admin admin) {
        this.admin = admin;
    }

    /** The end as of some moment after this call. The result is shared, so it must not be cancelled. */
    public CompletableFuture<Long> of(TopicPartition partition) {
        return lookups.computeIfAbsent(partition, Lookups::new).next();
    }

    private final class Lookups {
        private final TopicPartition partition;
        private boolean running;
        private @Nullable CompletableFuture<Long> queued;

        Lookups(TopicPartition partition) {
            this.partition = partition;
        }

        /** A look-up that is already under way began too early to count. */
        synchronized CompletableFuture<Long> next() {
            CompletableFuture<Long> result = queued == null ? new CompletableFuture<>() : queued;
            queued = result;
            if (!running) {
                startQueued();
            }
            return result;
        }

        private synchronized void startQueued() {
            CompletableFuture<Long> result = queued;
            queued = null;
            running = result != null;
            if (result != null) {
                var unused = Offsets.end(admin, partition).whenComplete((end, error) -> {
                    startQueued();
                    if (error == null) {
                        result.complete(end);
                    } else {
                        result.completeExceptionally(error);
                    }
                });
            }
        }
    }
}
