package dev.tideline.runtime.log;

import static java.util.Objects.requireNonNull;

import dev.tideline.runtime.failure.SetupProblem;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics that are missing and checks the others. A service that holds one knows that the topics exist. */
public final class TopicSetup {
    private static final Duration TRANSIENT_RETENTION = Duration.ofMinutes(10);
    private static final int MAX_LOOKS = 200;

    private final Admin admin;
    private final LogSettings log;
    private final Windows windows;

    public TopicSetup(Admin admin, LogSettings log, Windows windows) {
        this.admin = admin;
        this.log = log;
        this.windows = windows;
    }

    /** Returns each topic's id. */
    public Map<String, Uuid> ensure(List<String> names) {
        Set<String> existing;
        try {
            existing = KafkaClients.result(admin.listTopics().names());
        } catch (KafkaException e) {
            throw new SetupProblem(
                    "Cannot reach Kafka; check spring.kafka.bootstrap-servers and the login: " + e.getMessage());
        }
        List<NewTopic> missing = names.stream()
                .filter(name -> !existing.contains(name))
                .map(name -> new NewTopic(name, log.partitions(), log.replicas()).configs(configOf(name)))
                .toList();
        admin.createTopics(missing).values().forEach(TopicSetup::awaitCreation);
        return names.stream()
                .collect(Collectors.toMap(
                        Function.identity(), name -> checked(describe(name)).topicId()));
    }

    /** Brings retention and compaction in line with the settings. Only the projector does, so that one service owns them. */
    public void reconfigure(List<String> names) {
        Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
        for (String name : names) {
            changes.put(
                    new ConfigResource(ConfigResource.Type.TOPIC, name),
                    configOf(name).entrySet().stream()
                            .map(entry ->
                                    new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), OpType.SET))
                            .toList());
        }
        KafkaClients.result(admin.incrementalAlterConfigs(changes).all());
    }

    private static void awaitCreation(String name, KafkaFuture<Void> creation) {
        try {
            KafkaClients.result(creation);
        } catch (TopicExistsException e) {
            // Another service was first.
        } catch (KafkaException e) {
            throw new SetupProblem("Cannot create " + name + " (see tideline.log.replicas): " + e.getMessage());
        }
    }

    /** A broker learns of a new topic a moment after the controller has made it. */
    private TopicDescription describe(String name) {
        for (int look = 1; ; look++) {
            try {
                return requireNonNull(
                        KafkaClients.result(admin.describeTopics(List.of(name)).allTopicNames())
                                .get(name));
            } catch (UnknownTopicOrPartitionException e) {
                if (look == MAX_LOOKS) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
            }
        }
    }

    private TopicDescription checked(TopicDescription topic) {
        if (topic.partitions().size() != log.partitions()) {
            throw new SetupProblem(
                    topic.name() + " has " + topic.partitions().size() + " partitions but tideline.log.partitions is "
                            + log.partitions() + "; the count places each tenant and cannot change");
        }
        return topic;
    }

    /** The Kafka settings of one topic. */
    public Map<String, String> configOf(String topic) {
        Map<String, String> config = new HashMap<>();
        String stepMs = Long.toString(log.erasureStep().toMillis());
        config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Topics.MAX_RECORD_BYTES));
        config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(log.replicas() / 2 + 1));
        config.put(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
        config.put(
                TopicConfig.SEGMENT_BYTES_CONFIG,
                Long.toString(log.segmentBytes().toBytes()));
        config.put(
                TopicConfig.FILE_DELETE_DELAY_MS_CONFIG,
                Long.toString(Math.min(60_000, log.erasureStep().toMillis())));
        switch (topic) {
            case Topics.EVENTS -> {
                config.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete");
                config.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, stepMs);
                config.put(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, stepMs);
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
            case Topics.CHANGELOG -> {
                config.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact");
                config.put(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, stepMs);
            }
            // An order must outwait any outage of the projectors, so only the scrubber deletes one.
            case Topics.ERASURES -> {
                config.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
                config.put(TopicConfig.SEGMENT_MS_CONFIG, stepMs);
            }
            default -> {
                String keepMs = Long.toString(Math.min(
                        TRANSIENT_RETENTION.toMillis(), 2 * log.erasureStep().toMillis()));
                config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
                config.put(TopicConfig.RETENTION_MS_CONFIG, keepMs);
                config.put(TopicConfig.SEGMENT_MS_CONFIG, keepMs);
            }
        }
        return config;
    }
}
