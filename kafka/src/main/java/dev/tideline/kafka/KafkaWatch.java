package dev.tideline.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;

/** Tells whether a topic's leaders answer. It asks only when readiness is asked for, and never makes the asker wait. */
public final class KafkaWatch {
    private static final int PATIENCE_MS = 4_000;

    private final Admin admin;
    private final String topic;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile boolean reachable = true;

    public KafkaWatch(Admin admin, String topic) {
        this.admin = admin;
        this.topic = topic;
    }

    /** The result of the previous look. */
    public Optional<String> problem() {
        if (asking.compareAndSet(false, true)) {
            var unused = admin.describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs(PATIENCE_MS))
                    .allTopicNames()
                    .whenComplete((found, error) -> {
                        reachable = error == null
                                && requireNonNull(found.get(topic)).partitions().stream()
                                        .anyMatch(partition -> partition.leader() != null);
                        asking.set(false);
                    });
        }
        return reachable
                ? Optional.empty()
                : Optional.of("Kafka has no leader for " + topic + ", or cannot be reached");
    }
}
