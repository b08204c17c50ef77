package dev.tideline.kafka;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.OperationBatch;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Has the projectors give every tenant a new epoch. After a restore, seqs are reused, and this is how clients find out. */
public final class EpochRenewal {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private EpochRenewal() {}

    public static void run(KafkaClients kafka, Admin admin, LogSettings log) {
        try (Producer<byte[], byte[]> producer = kafka.producer(null)) {
            SecureRandom entropy = new SecureRandom();
            for (TopicPartition partition : Topics.partitions(Topics.OPERATIONS, log.partitions())) {
                OperationBatch batch = OperationBatch.newBuilder()
                        .setRenewEpochs(true)
                        .setEntropy(entropy.nextLong())
                        .build();
                long offset = producer.send(new ProducerRecord<>(
                                Topics.OPERATIONS, partition.partition(), null, batch.toByteArray()))
                        .get()
                        .offset();
                if (!Offsets.awaitCommit(admin, partition, offset + 1, PATIENCE)) {
                    throw new SetupProblem("No projector renewed the epochs in time; start one and run this again");
                }
            }
        } catch (ExecutionException e) {
            throw new SetupProblem("Kafka did not take the renewal: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SetupProblem("Interrupted before the epochs were renewed");
        }
    }
}
