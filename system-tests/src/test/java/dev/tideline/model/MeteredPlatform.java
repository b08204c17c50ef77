package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.shape.EventShape;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.feed.FeedQuery;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.internal.Reply;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Windows;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.rows.CheckpointRow;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.http.Parameters;
import dev.tideline.v1.OperationResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rocksdb.RocksDBException;
import org.springframework.util.unit.DataSize;
import reactor.core.publisher.Mono;

/** The engine and the gateway's log on disk. It fails when one batch or sweep does more than other tenants can wait for. */
final class MeteredPlatform implements AutoCloseable {
    /** About a quarter of a second of RocksDB's time. */
    private static final int MAX_ROWS = 50_000;

    private static final int MAX_BYTES = 48 * 1024 * 1024;
    private static final int MAX_ANSWER_BYTES = 32 * 1024 * 1024;
    private static final int BATCH_BYTES = 2 * 1024 * 1024;
    private static final int CACHE_BYTES = 24 * 1024 * 1024;

    final Capacity capacity = Capacity.of(Capacity.heapBytes());
    final Consistency consistency;
    long nowMs = System.currentTimeMillis();
    private final MeteredStore store;
    private final Engine engine;
    private final EventStore blocks;
    private final PartitionLog log;
    private final Workers workers = new Workers();
    private final Feed feed;
    private long batches;

    MeteredPlatform(Path directory) throws RocksDBException {
        store = new MeteredStore(directory);
        engine = new Engine(store, 1, 10_000, CACHE_BYTES, Engine.SLICE_BYTES);
        blocks = new EventStore(directory, CACHE_BYTES);
        Duration week = Duration.ofDays(7);
        LogSettings settings = new LogSettings(1, (short) 1, null, DataSize.ofMegabytes(256), week, List.of());
        Windows windows = new Windows(new Windows.FeedWindow(week), new Windows.StreamWindow(week, 10_000));
        LocalLog local = new LocalLog(blocks, "topic", List.of(0), settings, capacity);
        log = local.partitionOf("any");
        log.startServing();
        consistency = new Consistency(
                query -> Mono.just(engine.ask(query)),
                local,
                null,
                workers,
                capacity.responses(),
                windows,
                Clock.systemUTC());
        feed = new Feed(consistency, workers, windows, Clock.systemUTC());
    }

    /** In batches as full as ingest makes them. Every operation must succeed. Returns the last response. */
    OperationResponse runAll(int count, IntFunction<Operation> operations) {
        return runAll(count, operations, response -> {});
    }

    OperationResponse runAll(int count, IntFunction<Operation> operations, Consumer<OperationResponse> responses) {
        OperationResponse last = null;
        List<Operation> batch = new ArrayList<>();
        for (int next = 0; next < count || !batch.isEmpty(); ) {
            for (long bytes =
                            batch.stream().mapToLong(MeteredPlatform::weightOf).sum();
                    next < count && bytes < BATCH_BYTES; ) {
                batch.add(operations.apply(next++));
                bytes += weightOf(batch.get(batch.size() - 1));
            }
            List<Reply> replies = runBatch(batch);
            List<Operation> again = new ArrayList<>();
            for (int index = 0; index < batch.size(); index++) {
                Reply reply = replies.get(index);
                if (reply.hasFailure()) {
                    throw Refusal.of(reply.getFailure());
                }
                Optional.ofNullable(Calls.followUp(batch.get(index), reply)).ifPresent(again::add);
                if (reply.hasResponse()) {
                    last = reply.getResponse();
                    responses.accept(last);
                }
            }
            batch = again;
        }
        return last;
    }

    ByteString read(Query query) {
        ByteString result = consistency.read(query).block().getResult();
        assertThat(result.size()).as("an answer's bytes").isLessThan(MAX_ANSWER_BYTES);
        return result;
    }

    ByteBuffer feed(Caller caller, String types) {
        ByteBuffer page = feed.list(
                        caller,
                        FeedQuery.parse(new Parameters(Map.of("limit", List.of("200"), "types", List.of(types)))))
                .block();
        assertThat(page.remaining()).as("a page's bytes").isLessThan(MAX_ANSWER_BYTES);
        return page;
    }

    /** Runs the sweeper and the gateway's erasures until they have nothing left. */
    void finishBackgroundWork() {
        for (boolean more = true; more; ) {
            more = metered("a sweep", () -> engine.sweep(nowMs, Engine.SLICE_BYTES));
        }
        while (log.eraseOneBlock()) {}
    }

    @Override
    public void close() {
        workers.close();
        blocks.close();
        store.close();
    }

    private List<Reply> runBatch(List<Operation> operations) {
        OperationBatch batch = OperationBatch.newBuilder()
                .setEntropy(batches++)
                .addAllOperations(operations)
                .build();
        Engine.Outcome outcome = metered("a batch", () -> {
            Engine.Draft draft = engine.decide(batch, nowMs);
            engine.write(draft, CheckpointRow.getDefaultInstance());
            return draft.outcome();
        });
        engine.committed();
        assertThat(outcome.events()).as("a batch's events").hasSizeLessThan(MAX_ROWS);
        assertThat(Stream.of(
                                outcome.events().stream().map(event -> event.encoded().length),
                                outcome.replies().stream().map(Reply::getSerializedSize),
                                Stream.of(batch.getSerializedSize()))
                        .flatMap(sizes -> sizes))
                .as("what Kafka must take as one record")
                .allMatch(bytes -> bytes < Topics.MAX_RECORD_BYTES - 1024 * 1024);
        assertThat(outcome.events().stream()
                                .mapToLong(event -> event.encoded().length)
                                .sum()
                        + outcome.replies().stream()
                                .mapToLong(Reply::getSerializedSize)
                                .sum())
                .as("a batch's output")
                .isLessThan(MAX_BYTES);
        log.append(
                outcome.events().stream()
                        .map(event -> EncodedEnvelope.of(event.encoded()))
                        .toList(),
                log.nextOffset() + outcome.events().size() + 1);
        return outcome.replies();
    }

    private <T> T metered(String what, Supplier<T> work) {
        store.rows = 0;
        store.bytes = 0;
        T result = work.get();
        assertThat(store.rows).as("the rows of %s", what).isLessThan(MAX_ROWS);
        assertThat(store.bytes).as("the bytes of %s", what).isLessThan(MAX_BYTES);
        return result;
    }

    private static int weightOf(Operation operation) {
        return 256 + operation.getSerializedSize() + 64 * EventShape.countIn(operation);
    }
}
