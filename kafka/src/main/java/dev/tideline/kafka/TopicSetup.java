package dev.tideline.kafka;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics that are missing and checks the others. A service that holds one knows that the topics exist. */
public final class TopicSetup {

    private static final int MAX_LOOKS = 200;

    private final Admin admin;
    private final LogSettings log;
    private final TopicSettings settings;

    public TopicSetup(Admin admin, LogSettings log, Windows windows) {
        this.admin = admin;
        this.log = log;
        settings = new TopicSettings(log, windows);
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
                .map(name -> newTopic(name, settings.of(name)))
                .toList();
        admin.createTopics(missing).values().forEach(this::awaitCreation);
        return names.stream()
                .collect(Collectors.toMap(
                        Function.identity(), name -> checked(describe(name)).topicId()));
    }

    /** Brings retention and compaction in line with the settings. Only the projector does, so that one service owns them. */
    public void reconfigure(List<String> names) {
        for (String name : names) {
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
            Config present = requireNonNull(
                    KafkaClients.result(admin.describeConfigs(List.of(topic)).all())
                            .get(topic));
            // What is right already is left alone, as a managed Kafka may forbid even that.
            Map<String, String> changes = settings.of(name);
            present.entries().forEach(entry -> changes.remove(entry.name(), entry.value()));
            try {
                if (!changes.isEmpty()) {
                    KafkaClients.result(alter(topic, changes, false));
                }
            } catch (KafkaException e) {
                throw refusal("Cannot change the settings of " + name, e, changes, one -> alter(topic, one, true));
            }
        }
    }

    private KafkaFuture<Void> alter(ConfigResource topic, Map<String, String> changes, boolean onlyTry) {
        List<AlterConfigOp> operations = changes.entrySet().stream()
                .map(entry -> new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), OpType.SET))
                .toList();
        return admin.incrementalAlterConfigs(Map.of(topic, operations), new AlterConfigsOptions().validateOnly(onlyTry))
                .all();
    }

    private NewTopic newTopic(String name, Map<String, String> config) {
        return new NewTopic(name, log.partitions(), log.replicas()).configs(config);
    }

    private void awaitCreation(String name, KafkaFuture<Void> creation) {
        try {
            KafkaClients.result(creation);
        } catch (TopicExistsException e) {
            // Another service was first.
        } catch (KafkaException e) {
            throw refusal(
                    "Cannot create " + name + " with " + log.partitions() + " partitions and " + log.replicas()
                            + " replicas (tideline.log.replicas)",
                    e,
                    settings.of(name),
                    one -> admin.createTopics(
                                    List.of(newTopic(name, one)), new CreateTopicsOptions().validateOnly(true))
                            .all());
        }
    }

    /** Kafka need not say which setting it refuses, so each is tried alone. */
    private static SetupProblem refusal(
            String what,
            KafkaException cause,
            Map<String, String> config,
            Function<Map<String, String>, KafkaFuture<Void>> attempt) {
        Map<String, String> refused = new TreeMap<>();
        if (isAboutSettings(cause) && !refuses(attempt.apply(Map.of()))) {
            refused.putAll(config);
            refused.entrySet().removeIf(entry -> !refuses(attempt.apply(Map.of(entry.getKey(), entry.getValue()))));
        }
        return new SetupProblem(what + ": "
                + (refused.isEmpty()
                        ? cause.getMessage()
                        : "Kafka refuses " + refused + " (" + cause.getMessage()
                                + "). docs/operations.md says what follows from --tideline.log.leave-to-kafka="
                                + String.join(",", refused.keySet())));
    }

    private static boolean refuses(KafkaFuture<Void> attempt) {
        try {
            KafkaClients.result(attempt);
            return false;
        } catch (KafkaException e) {
            return isAboutSettings(e);
        }
    }

    private static boolean isAboutSettings(KafkaException error) {
        return error instanceof PolicyViolationException || error.getClass() == InvalidConfigurationException.class;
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
        int replicas = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElseThrow();
        if (replicas < log.replicas()) {
            throw new SetupProblem(topic.name() + " has a partition with a replication factor of " + replicas
                    + " but tideline.log.replicas is " + log.replicas()
                    + "; add replicas with kafka-reassign-partitions, or lower the setting");
        }
        return topic;
    }
}
