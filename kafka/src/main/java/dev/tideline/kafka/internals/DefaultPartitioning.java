package dev.tideline.kafka.internals;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.utils.Utils;

/** Where Kafka's own partitioner puts a key. */
public final class DefaultPartitioning {
    private DefaultPartitioning() {}

    public static int partitionOf(String key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions;
    }
}
