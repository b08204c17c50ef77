package dev.tideline.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.OperationBatch;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Has the projectors give every tenant a new epoch. After a restore, seqs are reused, and this is how clients find out. */
public final class EpochRenewal {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private EpochRenewal() {}

    public static void run(KafkaClients kafka, LogSettings log) {
        String replyKey = UUID.randomUUID().toString();
        CountDownLatch replies = new CountDownLatch(log.partitions());
        LiveTopic listener = LiveTopic.follow(kafka, Topics.partitions(Topics.REPLIES, log.partitions()), record -> {
            if (replyKey.equals(new String(record.key(), US_ASCII))) {
                replies.countDown();
            }
        });
        try (listener;
                Producer<byte[], byte[]> producer = kafka.producer(null)) {
            SecureRandom entropy = new SecureRandom();
            for (int partition = 0; partition < log.partitions(); partition++) {
                OperationBatch batch = OperationBatch.newBuilder()
                        .setReplyKey(replyKey)
                        .setRenewEpochs(true)
                        .setEntropy(entropy.nextLong())
                        .build();
                producer.send(new ProducerRecord<>(Topics.OPERATIONS, partition, null, batch.toByteArray()))
                        .get();
            }
            if (!replies.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new SetupProblem("No projector renewed the epochs in time; start one and run this again");
            }
        } catch (ExecutionException e) {
            throw new SetupProblem("Kafka did not take the renewal: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SetupProblem("Interrupted before the epochs were renewed");
        }
    }
}
