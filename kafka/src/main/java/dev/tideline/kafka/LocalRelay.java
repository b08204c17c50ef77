package dev.tideline.kafka;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Between services in one process, where a topic would only add two fsyncs and a copy. */
public final class LocalRelay implements Relay {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRelay.class);

    private final List<Follower> followers = new CopyOnWriteArrayList<>();

    @Override
    public void send(String topic, int partition, String key, byte[] value) {
        TopicPartition target = new TopicPartition(topic, partition);
        for (Follower follower : followers) {
            if (follower.partitions.contains(target)) {
                try {
                    follower.listener.take(partition, key, value);
                } catch (RuntimeException e) {
                    LOG.error("A listener to {} failed", target, e);
                }
            }
        }
    }

    @Override
    public Following follow(List<TopicPartition> partitions, Listener listener) {
        Follower follower = new Follower(Set.copyOf(partitions), listener);
        followers.add(follower);
        return follower;
    }

    private final class Follower implements Following {
        final Set<TopicPartition> partitions;
        final Listener listener;

        Follower(Set<TopicPartition> partitions, Listener listener) {
            this.partitions = partitions;
            this.listener = listener;
        }

        @Override
        public boolean isAlive() {
            return followers.contains(this);
        }

        @Override
        public void close() {
            followers.remove(this);
        }
    }
}
