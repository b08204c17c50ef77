package dev.tideline.ingest.append;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.shape.EventShape;
import dev.tideline.internal.Operation;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Reply;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaWatch;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.health.ReadinessCheck;
import dev.tideline.v1.OperationResponse;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import reactor.core.publisher.Mono;

/** Appends operations to Kafka, and completes each with the projector's reply. */
public final class OperationLog implements ReadinessCheck, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OperationLog.class);

    private final LogSettings log;
    private final Producer<byte[], byte[]> producer;
    private final List<PartitionAppender> partitions;
    private final ScheduledExecutorService sender =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("tideline-append-"));
    private final SecureRandom entropy = new SecureRandom();
    private final Relay.Following replies;
    private final KafkaWatch kafkaWatch;

    @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with its executor.
    public OperationLog(
            KafkaClients kafka,
            Relay relay,
            Admin admin,
            LogSettings log,
            IngestSettings settings,
            MeterRegistry meters) {
        this.log = log;
        producer = kafka.producer(null);
        long queueShare = Math.min(settings.queueSize().toBytes(), Capacity.heapBytes() / 10) / log.partitions();
        partitions = IntStream.range(0, log.partitions())
                .mapToObj(partition -> new PartitionAppender(
                        new FairQueue(settings.tenantQueueSize().toBytes(), queueShare),
                        settings.timeout(),
                        (key, operations) -> sender.execute(() -> send(partition, key, operations))))
                .toList();
        replies = relay.follow(
                Topics.partitions(Topics.REPLIES, log.partitions()),
                (partition, key, value) -> partitions.get(partition).onReplies(key, value));
        sender.scheduleWithFixedDelay(
                () -> partitions.forEach(partition -> partition.checkOverdue(System.nanoTime())),
                1,
                1,
                TimeUnit.SECONDS);
        kafkaWatch = new KafkaWatch(admin, Topics.OPERATIONS);
        Gauge.builder(
                        "tideline.ingest.queued.bytes",
                        () -> partitions.stream()
                                .mapToLong(PartitionAppender::queuedWeight)
                                .sum())
                .description("Operations that wait for a batch")
                .register(meters);
    }

    public Mono<OperationResponse> append(Operation operation) {
        String tenant = operation.getCaller().getTenant();
        ByteString encoded = operation.toByteString();
        int events = EventShape.countIn(operation);
        return Mono.<Reply>create(caller -> {
                    if (!partitions
                            .get(log.partitionOf(tenant))
                            .offer(new PendingOperation(tenant, encoded, events, caller))) {
                        caller.error(
                                Refusal.overloaded("too many operations are waiting; this one was not applied", 1));
                    }
                })
                .flatMap(reply -> reply.hasResponse()
                        ? Mono.just(reply.getResponse())
                        : Mono.error(Refusal.of(reply.getFailure())));
    }

    @Override
    public Optional<String> problem() {
        return replies.isAlive() ? kafkaWatch.problem() : Optional.of("ingest no longer reads replies");
    }

    @Override
    public void close() {
        replies.close();
        partitions.forEach(partition -> partition.abandonAll("the server is shutting down"));
        sender.shutdownNow();
        producer.close(Duration.ZERO);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    private void send(int partition, String key, List<PendingOperation> operations) {
        OperationBatch.Builder batch =
                OperationBatch.newBuilder().setReplyKey(key).setEntropy(entropy.nextLong());
        // A message and its bytes are the same on the wire, so the operations need not be decoded to be batched.
        UnknownFieldSet.Field.Builder encoded = UnknownFieldSet.Field.newBuilder();
        operations.forEach(waiting -> encoded.addLengthDelimited(waiting.operation()));
        batch.setUnknownFields(UnknownFieldSet.newBuilder()
                .addField(OperationBatch.OPERATIONS_FIELD_NUMBER, encoded.build())
                .build());
        Callback onFailure = (sent, error) -> {
            if (error != null) {
                LOG.warn("A batch for partition {} was not acknowledged: {}", partition, error.toString());
                partitions.get(partition).fail(key, "Kafka did not acknowledge it");
            }
        };
        try {
            producer.send(
                    new ProducerRecord<>(
                            Topics.OPERATIONS, partition, null, batch.build().toByteArray()),
                    onFailure);
        } catch (KafkaException e) {
            onFailure.onCompletion(null, e);
        }
    }
}
