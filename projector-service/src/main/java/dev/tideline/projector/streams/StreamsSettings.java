package dev.tideline.projector.streams;

import static org.apache.kafka.streams.StreamsConfig.consumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.mainConsumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.producerPrefix;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Topics;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The projector's Kafka Streams settings: defaults that the operator may change, then what it may not. */
final class StreamsSettings {
    /** Direct consumers trail the answers by this much, and by up to one poll more. */
    static final Duration COMMIT_EVERY = Duration.ofMillis(400);

    private StreamsSettings() {}

    static Properties of(ProjectorSettings settings, LogSettings log, KafkaClients kafka) {
        String address = settings.address();
        Properties config = new Properties();
        // A restart under the same id takes its partitions back at once, with no session to wait out.
        config.put(
                mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG),
                address == null ? "embedded" : address.replaceAll("[^\\w.]", "-"));
        // These three bound the time for which a dead projector holds up writers and readers.
        config.put(mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 6_000);
        config.put(mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), address == null ? 2_000 : 300);
        config.put(producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), address == null ? 30_000 : 5_000);
        config.put(consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 1_000);
        config.put(consumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG), 4 * 1024 * 1024);
        config.put(consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);
        config.put(producerPrefix(ProducerConfig.SEND_BUFFER_CONFIG), -1);
        // Neighbouring events are much alike, and writing and fsyncing their bytes costs more than compressing them.
        config.put(producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
        // Nobody reads before the commit, which flushes. So records gather, and are appended a full batch at a time.
        config.put(producerPrefix(ProducerConfig.LINGER_MS_CONFIG), (int) COMMIT_EVERY.toMillis() * 2);
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, COMMIT_EVERY.toMillis());
        // The next batch waits while a commit writes these.
        config.put("statestore.uncommitted.max.bytes", 8 * 1024 * 1024);
        config.put(producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 256 * 1024);
        config.put(producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG), 64 * 1024 * 1024);
        config.put(producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 1);
        config.put(producerPrefix(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG), address == null ? 30_000 : 3_000);
        config.put(StreamsConfig.POLL_MS_CONFIG, 250);
        // Each is a batch of up to 6 MiB. Streams stops fetching while it has more than this many.
        config.put("buffered.records.per.partition", 2);
        config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, address == null ? 0 : settings.standbyReplicas());
        config.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        config.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        config.putAll(kafka.streamsSettings());

        config.put(StreamsConfig.APPLICATION_ID_CONFIG, Topics.PROJECTOR_APPLICATION);
        config.put(StreamsConfig.APPLICATION_SERVER_CONFIG, Objects.requireNonNullElse(address, ""));
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        // Without it, each crash wipes the stores and rebuilds them from the changelog.
        config.put("enable.transactional.statestores", true);
        config.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
        config.put(
                StreamsConfig.STATE_DIR_CONFIG, settings.data().toAbsolutePath().toString());
        config.put(
                StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG,
                log.upkeepInterval().toMillis());
        config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StateTuning.class);
        config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
        config.put(mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
        config.put(producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), Topics.MAX_RECORD_BYTES);
        return config;
    }
}
