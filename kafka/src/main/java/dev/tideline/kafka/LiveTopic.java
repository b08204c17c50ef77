package dev.tideline.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.CommonLoggingErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.support.TopicPartitionOffset;

/** Follows a short-lived topic from now on. Its position is fixed when {@link #follow} returns, so nothing later is missed. */
final class LiveTopic implements Relay.Following {
    private final KafkaMessageListenerContainer<byte[], byte[]> container;

    private LiveTopic(KafkaMessageListenerContainer<byte[], byte[]> container) {
        this.container = container;
    }

    static LiveTopic follow(
            KafkaClients kafka, List<TopicPartition> partitions, Consumer<ConsumerRecord<byte[], byte[]>> handler) {
        Properties overrides = new Properties();
        overrides.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        var consumer = kafka.consumer(new ByteArrayDeserializer(), overrides);
        ContainerProperties listening = new ContainerProperties(consumer.endOffsets(partitions).entrySet().stream()
                .map(end -> new TopicPartitionOffset(
                        end.getKey().topic(), end.getKey().partition(), end.getValue()))
                .toArray(TopicPartitionOffset[]::new));
        listening.setMessageListener((MessageListener<byte[], byte[]>) handler::accept);
        listening.setAckMode(ContainerProperties.AckMode.MANUAL);
        listening.setAuthExceptionRetryInterval(Duration.ofSeconds(1));
        listening.setShutdownTimeout(Duration.ofMillis(200).toMillis());
        SimpleAsyncTaskExecutor thread =
                new SimpleAsyncTaskExecutor(partitions.get(0).topic() + "-");
        thread.setDaemon(true);
        listening.setListenerTaskExecutor(thread);
        var container = new KafkaMessageListenerContainer<>(
                new DefaultKafkaConsumerFactory<byte[], byte[]>(Map.of()) {
                    @Override
                    protected org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> createRawConsumer(
                            Map<String, Object> config) {
                        return consumer;
                    }
                },
                listening);
        container.setCommonErrorHandler(new CommonLoggingErrorHandler());
        container.start();
        return new LiveTopic(container);
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }

    @Override
    public void close() {
        container.stop();
    }
}
