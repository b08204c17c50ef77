package dev.tideline.client;

import static dev.tideline.client.ScriptedServer.error;
import static dev.tideline.client.ScriptedServer.proto;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PublisherTest {
    @RegisterExtension
    final ScriptedServer server = new ScriptedServer();

    private final Publisher publisher = new Publisher(server.client());

    @Test
    void batchesWhatQueuesBehindARequestAndKeepsOrder() {
        List<CompletableFuture<Long>> seqs = queueBehindFirst(
                1_500,
                () -> server.answers(error(503, "unavailable", "retry"), proto(firstSeq(2)), proto(firstSeq(1_002))));
        publisher.close();

        assertThat(seqs.stream().map(CompletableFuture::join))
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(1, 1_501).boxed().toList());
        assertThat(List.of(1, 2, 3).stream().map(request -> sent(request).size()))
                .containsExactly(1_000, 1_000, 500);
        assertThat(sent(3).get(0)).isEqualTo(event(1_001));
        List<String> keys = server.headers("Idempotency-Key");
        assertThat(keys.get(2)).isEqualTo(keys.get(1)).isNotEqualTo(keys.get(3));
    }

    @Test
    void aRefusedEventFailsAlone() {
        List<CompletableFuture<Long>> seqs = queueBehindFirst(
                3, () -> server.answers(error(400, "invalid_argument", "events[1].type is bad"), proto(firstSeq(2))));

        assertThatThrownBy(publisher::flush).hasMessage("invalid_argument: type is bad");
        assertThat(sent(2)).containsExactly(event(1), event(3));
        assertThat(seqs.get(2)).isCompletedExceptionally();
        assertThat(seqs.get(3)).isCompletedWithValue(3L);
        publisher.close();
    }

    @Test
    void anyOtherFailureStopsEverythingAfterIt() {
        List<CompletableFuture<Long>> seqs =
                queueBehindFirst(1_001, () -> server.answers(error(403, "permission_denied", "removed")));

        assertThatThrownBy(publisher::flush).hasMessage("permission_denied: removed");
        assertThat(seqs.subList(1, seqs.size())).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThatThrownBy(() -> publisher.publish(event(0)).join()).hasMessage("permission_denied: removed");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void aBatchStaysWithinFourMebibytes() {
        NewEvent large = NewEvent.newBuilder().setPayload("é".repeat(100_000)).build();
        EventBatch batch = new EventBatch();
        long taken = IntStream.range(0, 100).filter(i -> batch.offer(large)).count();

        assertThat(taken).isEqualTo(20);
        assertThat(batch.request().getSerializedSize()).isLessThanOrEqualTo(4 << 20);
    }

    /** Holds the answer to event 0 until {@code count} more are queued. */
    private List<CompletableFuture<Long>> queueBehindFirst(int count, Runnable scriptTheRest) {
        CompletableFuture<Void> queued = new CompletableFuture<>();
        server.answers(exchange -> {
            queued.join();
            proto(firstSeq(1)).handle(exchange);
        });
        scriptTheRest.run();
        List<CompletableFuture<Long>> seqs = new ArrayList<>(List.of(publisher.publish(event(0))));
        await().until(() -> server.requests.size() == 1);
        IntStream.rangeClosed(1, count).forEach(i -> seqs.add(publisher.publish(event(i))));
        queued.complete(null);
        return seqs;
    }

    private List<NewEvent> sent(int request) {
        return TidelineClient.parse(
                        PublishRequest.parser(), server.requests.get(request).body())
                .getEventsList();
    }

    private static OperationResponse.Builder firstSeq(long seq) {
        return OperationResponse.newBuilder().setFirstSeq(seq);
    }

    private static NewEvent event(int number) {
        return NewEvent.newBuilder().addObjectIds("o-" + number).build();
    }
}
