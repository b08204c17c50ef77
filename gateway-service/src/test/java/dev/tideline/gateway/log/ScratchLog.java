package dev.tideline.gateway.log;

import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.internal.Caller;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Windows;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/** A real local log of one partition, and an admin client that tells of whatever offsets the test sets. */
public final class ScratchLog implements AutoCloseable {
    public static final String TENANT = "acme";
    public static final String EPOCH = "aaaaaaaaaa000000";
    public static final Caller STAFF = Caller.newBuilder()
            .setTenant(TENANT)
            .setSubject("backend")
            .setStaff(true)
            .setExpiresAtMs(Long.MAX_VALUE)
            .build();
    public static final Windows WINDOWS =
            new Windows(new Windows.FeedWindow(Duration.ofDays(1)), new Windows.StreamWindow(Duration.ofDays(1), 10));

    public final Capacity capacity = Capacity.of(1L << 30);
    public final AtomicLong topicStart = new AtomicLong();
    public final AtomicLong topicEnd = new AtomicLong();
    public final Admin admin = (Admin) Proxy.newProxyInstance(
            Admin.class.getClassLoader(),
            new Class<?>[] {Admin.class},
            (proxy, method, arguments) -> offsets((Map<?, ?>) arguments[0]));
    public final LocalLog local;
    public final PartitionLog partition;
    private final Path directory;
    private final EventStore store;

    public ScratchLog() {
        try {
            directory = Files.createTempDirectory("tideline-log");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        store = new EventStore(directory, 16 * 1024 * 1024);
        local = new LocalLog(
                store,
                "topic",
                List.of(0),
                new LogSettings(1, (short) 1, null, DataSize.ofMegabytes(8), Duration.ofDays(1), List.of()),
                capacity);
        partition = local.partitionOf(TENANT);
    }

    /** As the tailer leaves an empty topic. */
    public static ScratchLog serving() {
        ScratchLog log = new ScratchLog();
        log.partition.append(List.of(), 0);
        log.partition.startServing();
        return log;
    }

    public static Envelope event(long seq) {
        return Envelope.newBuilder()
                .setTenant(TENANT)
                .setEpoch(EPOCH)
                .setSeq(seq)
                .setAtMs(seq)
                .setSchemaVersion(1)
                .setType("order.paid")
                .setAudience(Audience.newBuilder().setKind(Audience.Kind.KIND_PLATFORM))
                .build();
    }

    public TenantLog tenant() {
        return partition.tenant(TENANT);
    }

    public void append(long first, long last) {
        append(LongStream.rangeClosed(first, last).mapToObj(ScratchLog::event).toList());
    }

    public void append(List<Envelope> events) {
        partition.append(
                events.stream()
                        .map(event -> EncodedEnvelope.of(event.toByteArray()))
                        .toList(),
                partition.nextOffset() + events.size());
    }

    public void trimBefore(long seq) {
        partition.trim(tenant(), seq);
    }

    @Override
    public void close() throws IOException {
        store.close();
        FileSystemUtils.deleteRecursively(directory);
    }

    private ListOffsetsResult offsets(Map<?, ?> wanted) {
        long offset = wanted.get(partition.partition()) instanceof OffsetSpec.EarliestSpec
                ? topicStart.get()
                : topicEnd.get();
        return new ListOffsetsResult(Map.of(
                partition.partition(),
                KafkaFuture.completedFuture(new ListOffsetsResultInfo(offset, -1, Optional.empty()))));
    }
}
