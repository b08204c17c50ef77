package dev.tideline.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Looks up a partition's offsets, and moves its start. */
public final class Offsets {
    private Offsets() {}

    /** The high watermark, open transactions included: a reply can arrive before its events' commit marker. */
    public static KafkaFuture<Long> end(Admin admin, TopicPartition partition) {
        return look(admin, partition, OffsetSpec.latest()).thenApply(ListOffsetsResultInfo::offset);
    }

    public static long start(Admin admin, TopicPartition partition) {
        return KafkaClients.result(look(admin, partition, OffsetSpec.earliest()))
                .offset();
    }

    /** Waits until the projectors have committed a partition's operations before an offset. False if they have not in time. */
    public static boolean awaitCommit(Admin admin, TopicPartition operations, long offset, Duration patience) {
        long startNanos = System.nanoTime();
        while (true) {
            OffsetAndMetadata committed = KafkaClients.result(
                            admin.listConsumerGroupOffsets(Topics.PROJECTOR_APPLICATION)
                                    .partitionsToOffsetAndMetadata())
                    .get(operations);
            if (committed != null && committed.offset() >= offset) {
                return true;
            }
            if (System.nanoTime() - startNanos > patience.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    public static void deleteBefore(Admin admin, TopicPartition partition, long offset) {
        KafkaClients.result(admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    public static KafkaFuture<ListOffsetsResultInfo> look(Admin admin, TopicPartition partition, OffsetSpec spec) {
        return admin.listOffsets(Map.of(partition, spec), new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED))
                .partitionResult(partition);
    }

    /** The first offset whose record is not older than the time; the end if there is none. */
    public static long since(Admin admin, TopicPartition partition, long timeMs) {
        long end = KafkaClients.result(end(admin, partition));
        long found = KafkaClients.result(look(admin, partition, OffsetSpec.forTimestamp(Math.max(0, timeMs))))
                .offset();
        return found < 0 ? end : found;
    }
}
