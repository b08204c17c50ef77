package dev.tideline.kafka;

import dev.tideline.kafka.internals.DefaultPartitioning;
import dev.tideline.schemas.EventsTopic;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The topics' names. A tenant lives on the same partition of each. */
public final class Topics {
    public static final String OPERATIONS = "tideline.operations";
    public static final String REPLIES = "tideline.replies";
    public static final String PREVIEWS = "tideline.previews";
    public static final String EVENTS = EventsTopic.NAME;
    public static final String SIGNALS = "tideline.signals";
    public static final String ERASURES = "tideline.erasures";

    public static final String WEBHOOKS = "tideline.webhooks";
    public static final String WEBHOOK_GROUP = "tideline.webhooks";
    public static final String PROJECTOR_APPLICATION = "tideline.projector";
    public static final String PROJECTOR_STORE = "state";
    public static final String CHANGELOG = PROJECTOR_APPLICATION + "-" + PROJECTOR_STORE + "-changelog";
    public static final List<String> ALL =
            List.of(OPERATIONS, REPLIES, PREVIEWS, EVENTS, SIGNALS, ERASURES, WEBHOOKS, CHANGELOG);

    /** The most that managed Kafkas take. Nothing larger is ever made. */
    public static final int MAX_RECORD_BYTES = 8 * 1024 * 1024;

    private Topics() {}

    /** The partition that Kafka's own partitioner gives the tenant's id as a key. */
    public static int partitionOf(String tenant, int partitions) {
        return DefaultPartitioning.partitionOf(tenant, partitions);
    }

    public static List<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }
}
