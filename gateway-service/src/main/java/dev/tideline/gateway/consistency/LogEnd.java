package dev.tideline.gateway.consistency;

import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.kafka.Offsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Waits until the local log holds all that the topic held when it was asked. One look-up serves all who ask during another. */
public final class LogEnd {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Admin admin;
    private final Map<TopicPartition, Lookups> lookups = new ConcurrentHashMap<>();

    public LogEnd(Admin admin) {
        this.admin = admin;
    }

    Mono<Void> reachedBy(PartitionLog log) {
        return Mono.fromFuture(
                        () -> lookups.computeIfAbsent(log.partition(), Lookups::new)
                                .next(),
                        true)
                .onErrorMap(error -> Code.UNAVAILABLE.because("Kafka cannot be reached"))
                .flatMap(end -> log.until(() -> log.nextOffset() >= end))
                .timeout(
                        PATIENCE,
                        Mono.error(() -> Code.UNAVAILABLE.because("the gateway cannot catch up with the log: retry")));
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
