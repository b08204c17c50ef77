package dev.tideline.kafka;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.config.TopicConfig;

/** The Kafka settings of each topic, which follow from Tideline's own. */
record TopicSettings(LogSettings log, Windows windows) {
    private static final Duration TRANSIENT_RETENTION = Duration.ofMinutes(10);

    /** Without these, Kafka would drop state or events that must stay. */
    private static final Set<String> VITAL = Set.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.RETENTION_MS_CONFIG);

    /** A projector that is away for longer rebuilds its store. The tombstones' keys must still go within the deadline. */
    private static final int STEPS_OF_A_TOMBSTONE = 3;

    TopicSettings {
        if (!Collections.disjoint(VITAL, log.leaveToKafka())) {
            throw new SetupProblem(
                    "tideline.log.leave-to-kafka cannot name cleanup.policy or retention.ms, as data would be lost");
        }
    }

    Map<String, String> of(String topic) {
        Map<String, String> config = new TreeMap<>();
        long stepMs = log.erasureStep().toMillis();
        config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Topics.MAX_RECORD_BYTES));
        config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(log.replicas() / 2 + 1));
        config.put(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
        config.put(
                TopicConfig.SEGMENT_BYTES_CONFIG,
                Long.toString(log.segmentBytes().toBytes()));
        config.put(TopicConfig.FILE_DELETE_DELAY_MS_CONFIG, Long.toString(Math.min(60_000, stepMs)));
        // Commit times never go back, so after a clock that ran fast they are ahead of the broker's.
        config.put(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, Long.toString(Long.MAX_VALUE));
        switch (topic) {
            case Topics.EVENTS -> {
                config.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete");
                config.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(stepMs));
                config.put(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, Long.toString(stepMs));
                config.put(
                        TopicConfig.RETENTION_MS_CONFIG,
                        Long.toString(windows.longest().toMillis()));
                config.put(
                        TopicConfig.RETENTION_BYTES_CONFIG,
                        Long.toString(
                                log.maxBytes() == null ? -1 : log.maxBytes().toBytes()));
                // Keys are unique, so cleaning gains nothing but erasure, which the lag above drives.
                config.put(TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG, "1");
            }
            case Topics.CHANGELOG, Topics.WEBHOOKS -> {
                config.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact");
                config.put(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, Long.toString(stepMs));
                config.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(STEPS_OF_A_TOMBSTONE * stepMs));
            }
            // An order must outwait any outage of the projectors, so only the scrubber deletes one.
            case Topics.ERASURES -> {
                config.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
                config.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(stepMs));
            }
            // An operation may have been answered and not committed, so only a projector deletes one.
            case Topics.OPERATIONS -> {
                config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
                config.put(TopicConfig.CLEANUP_POLICY_CONFIG, "delete");
                config.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
                config.put(TopicConfig.RETENTION_BYTES_CONFIG, "-1");
                config.put(
                        TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Math.min(TRANSIENT_RETENTION.toMillis(), stepMs)));
            }
            default -> {
                String keepMs = Long.toString(Math.min(TRANSIENT_RETENTION.toMillis(), 2 * stepMs));
                config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
                config.put(TopicConfig.RETENTION_MS_CONFIG, keepMs);
                config.put(TopicConfig.SEGMENT_MS_CONFIG, keepMs);
            }
        }
        log.leaveToKafka().forEach(config::remove);
        return config;
    }
}
