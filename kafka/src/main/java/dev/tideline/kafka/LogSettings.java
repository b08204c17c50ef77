package dev.tideline.kafka;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * {@code tideline.log}. {@code maxBytes} and {@code segmentBytes} are for each partition.
 *
 * @param leaveToKafka the topic settings that are never set, for a Kafka that forbids them
 */
@ConfigurationProperties("tideline.log")
public record LogSettings(
        @DefaultValue("4") int partitions,
        @DefaultValue("3") short replicas,
        @Nullable DataSize maxBytes,
        @DefaultValue("256MB") DataSize segmentBytes,
        @DefaultValue("7d") Duration eraseWithin,
        @DefaultValue List<String> leaveToKafka) {
    private static final int ERASURE_STEPS = 8;
    private static final Duration LONGEST_UPKEEP_PAUSE = Duration.ofMinutes(5);

    public LogSettings {
        if (partitions < 1 || replicas < 1) {
            throw new SetupProblem("tideline.log.partitions and tideline.log.replicas must be at least 1");
        }
        // Kafka refuses a batch that is larger than a segment, and that would stop its partition for good.
        if (segmentBytes.toBytes() < Topics.MAX_RECORD_BYTES || segmentBytes.toGigabytes() >= 2) {
            throw new SetupProblem("tideline.log.segment-bytes must be at least 8MB and less than 2GB");
        }
        if (maxBytes != null && maxBytes.toBytes() < 1) {
            throw new SetupProblem("tideline.log.max-bytes must be above zero; leave it out for no limit");
        }
        if (eraseWithin.toSeconds() < 1) {
            throw new SetupProblem("tideline.log.erase-within must be at least 1s");
        }
    }

    /** Erasure is a chain of steps (redact, roll, compact, delete), and each gets this share of the deadline. */
    public Duration erasureStep() {
        return eraseWithin.dividedBy(ERASURE_STEPS);
    }

    /** How often to look for cheap work that retention or erasure leaves. */
    public Duration upkeepInterval() {
        return Collections.min(List.of(erasureStep(), LONGEST_UPKEEP_PAUSE));
    }

    /** Upkeep leaves the first seconds after a start to the callers. */
    public Duration firstUpkeepDelay() {
        return Collections.min(List.of(upkeepInterval(), Duration.ofSeconds(30)));
    }

    public int partitionOf(String tenant) {
        return Topics.partitionOf(tenant, partitions);
    }
}
