package dev.tideline.projector.streams;

import dev.tideline.internal.OperationBatch;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Topics;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Appends the batches that a projector itself needs. They hold no operation. */
public final class OwnBatches implements AutoCloseable {
    private final Producer<byte[], byte[]> producer;

    public OwnBatches(KafkaClients kafka) {
        producer = kafka.producer(null);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback completes the result.
    public CompletableFuture<Void> append(int partition, OperationBatch batch) {
        CompletableFuture<Void> appended = new CompletableFuture<>();
        producer.send(new ProducerRecord<>(Topics.OPERATIONS, partition, null, batch.toByteArray()), (sent, error) -> {
            if (error == null) {
                appended.complete(null);
            } else {
                appended.completeExceptionally(error);
            }
        });
        return appended;
    }

    /** The producer's own close would wait for a broker that is gone. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
