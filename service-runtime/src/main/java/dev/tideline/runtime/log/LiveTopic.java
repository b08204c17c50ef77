package dev.tideline.runtime.log;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Follows a short-lived topic from now on. Its position is fixed when {@link #follow} returns, so nothing later is missed. */
public final class LiveTopic {
    private LiveTopic() {}

    public static Worker follow(
            KafkaClients kafka,
            List<TopicPartition> partitions,
            java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> handler) {
        Consumer<byte[], byte[]> consumer = kafka.consumer();
        consumer.assign(partitions);
        consumer.seekToEnd(partitions);
        partitions.forEach(consumer::position);
        Worker worker = new Worker(
                partitions.get(0).topic(),
                () -> {
                    try {
                        consumer.poll(Duration.ofMinutes(1)).forEach(handler);
                    } catch (OffsetOutOfRangeException e) {
                        consumer.seekToBeginning(e.partitions());
                    }
                    return Duration.ZERO;
                },
                () -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        worker.start();
        return worker;
    }
}
