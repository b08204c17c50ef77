package dev.tideline.gateway.consistency;

import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.kafka.EndOffsets;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import reactor.core.publisher.Mono;

/** Waits until the local log holds all that the topic held when it was asked. */
public final class LogEnd {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final EndOffsets ends;

    public LogEnd(Admin admin) {
        ends = new EndOffsets(admin);
    }

    Mono<Void> reachedBy(PartitionLog log) {
        return Mono.fromFuture(() -> ends.of(log.partition()), true)
                .onErrorMap(error -> Code.UNAVAILABLE.because("Kafka cannot be reached"))
                .flatMap(end -> log.until(() -> log.nextOffset() >= end))
                .timeout(
                        PATIENCE,
                        Mono.error(() -> Code.UNAVAILABLE.because("the gateway cannot catch up with the log: retry")));
    }
}
