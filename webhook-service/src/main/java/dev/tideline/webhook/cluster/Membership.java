package dev.tideline.webhook.cluster;

import dev.tideline.kafka.Topics;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * An instance's place in the consumer group. One that stalls, or is cut off from Kafka, is not told that it has lost its
 * partitions. So it may deliver only for one session after the coordinator last took a commit from it.
 */
public final class Membership {
    private static final Duration SESSION = Duration.ofSeconds(6);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);

    private final boolean alone;
    private volatile long confirmedAtNanos = System.nanoTime() - SESSION.toNanos();

    /** An instance is {@code alone} inside {@code up}, where no other could take over. */
    public Membership(boolean alone) {
        this.alone = alone;
    }

    public boolean isSure() {
        return alone || System.nanoTime() - confirmedAtNanos < SESSION.toNanos();
    }

    Properties consumerSettings() {
        Properties config = new Properties();
        config.put(ConsumerConfig.GROUP_ID_CONFIG, Topics.WEBHOOK_GROUP);
        config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        config.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, CooperativeStickyAssignor.class.getName());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        if (alone) {
            // After kill -9 it takes its partitions back at once, with no session to wait out.
            config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "embedded");
        } else {
            config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, (int) SESSION.toMillis());
            config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
        }
        return config;
    }

    /** The offset that it commits means nothing, as a partition is always read from its start. */
    void confirm(Consumer<byte[], byte[]> consumer, TopicPartition any) {
        long nowNanos = System.nanoTime();
        if (!alone && nowNanos - confirmedAtNanos >= RENEW_EVERY.toNanos()) {
            try {
                consumer.commitSync(Map.of(any, new OffsetAndMetadata(0)), RENEW_EVERY);
                confirmedAtNanos = nowNanos;
            } catch (CommitFailedException | RebalanceInProgressException | RetriableException e) {
                // The next poll joins the group again, if it can.
            }
        }
    }
}
