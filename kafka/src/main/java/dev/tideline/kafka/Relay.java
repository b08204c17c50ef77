package dev.tideline.kafka;

import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Carries what may be lost from one service to another, at once and in each partition's order. */
public interface Relay {
    /** It must not block, as it may run on the sender's thread. */
    interface Listener {
        void take(int partition, String key, byte[] value);
    }

    interface Following extends AutoCloseable {
        boolean isAlive();

        @Override
        void close();
    }

    /** It never fails. */
    void send(String topic, int partition, String key, byte[] value);

    /** The listener gets what is sent once this has returned. */
    Following follow(List<TopicPartition> partitions, Listener listener);
}
