package dev.tideline.webhook.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaWatch;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.transport.health.ReadinessCheck;
import dev.tideline.webhook.delivery.Roster;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Mono;

/**
 * Serves the tenants of the partitions that the group gives this instance. The topic has a record for each tenant that has had
 * webhooks, and gets it again with each change. It holds nothing but the tenant's id.
 */
public final class Dispatcher implements SmartLifecycle, ReadinessCheck {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration TIME_TO_HAND_OVER = Duration.ofSeconds(1);

    private final Consumer<byte[], byte[]> consumer;
    private final Membership membership;
    private final KafkaWatch kafkaWatch;
    private final Function<String, Roster> newRoster;
    private final Map<TopicPartition, Map<String, Roster>> rosters = new HashMap<>();
    private final Worker worker = new Worker("tideline-webhook-notices", this::poll, this::leave);

    public Dispatcher(KafkaClients kafka, Admin admin, Membership membership, Function<String, Roster> newRoster) {
        this.membership = membership;
        this.newRoster = newRoster;
        kafkaWatch = new KafkaWatch(admin, Topics.WEBHOOKS);
        consumer = kafka.consumer(new ByteArrayDeserializer(), membership.consumerSettings());
    }

    @Override
    public void start() {
        consumer.subscribe(List.of(Topics.WEBHOOKS), new Moves());
        worker.start();
    }

    /** Its phase is the last, so it stops while ingest and the projector can still take its reports. */
    @Override
    public void stop() {
        worker.close();
    }

    @Override
    public boolean isRunning() {
        return worker.isAlive();
    }

    @Override
    public Optional<String> problem() {
        return worker.isAlive() ? kafkaWatch.problem() : Optional.of("the webhook service is not running");
    }

    private Duration poll() {
        for (ConsumerRecord<byte[], byte[]> notice : consumer.poll(POLL)) {
            Map<String, Roster> served = rosters.computeIfAbsent(
                    new TopicPartition(notice.topic(), notice.partition()), absent -> new HashMap<>());
            String tenant = new String(notice.key(), US_ASCII);
            if (notice.value() == null) {
                Optional.ofNullable(served.remove(tenant)).ifPresent(Roster::drop);
            } else {
                served.computeIfAbsent(tenant, newRoster).reload();
            }
        }
        rosters.keySet().stream().findAny().ifPresent(partition -> membership.confirm(consumer, partition));
        return Duration.ZERO;
    }

    private void leave() {
        handOver(List.copyOf(rosters.keySet()));
        consumer.close(CloseOptions.timeout(Duration.ofMillis(500)));
    }

    private void handOver(Collection<TopicPartition> partitions) {
        try {
            Mono.whenDelayError(
                            release(partitions).stream().map(Roster::handOver).toList())
                    .block(TIME_TO_HAND_OVER);
        } catch (RuntimeException e) {
            LOG.warn("The last progress of some webhooks was not stored, so a few items may be delivered again");
        }
    }

    private List<Roster> release(Collection<TopicPartition> partitions) {
        return partitions.stream()
                .map(rosters::remove)
                .filter(Objects::nonNull)
                .flatMap(served -> served.values().stream())
                .toList();
    }

    private final class Moves implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            // With none given, it would seek them all.
            if (!partitions.isEmpty()) {
                consumer.seekToBeginning(partitions);
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            handOver(partitions);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            release(partitions).forEach(Roster::drop);
        }
    }
}
