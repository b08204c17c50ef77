package dev.tideline.webhook.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.capacity.Turns;
import dev.tideline.transport.webhook.WebhookFeeds;
import dev.tideline.transport.webhook.WebhookReports;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookStatus;
import dev.tideline.webhook.receiver.Delivery;
import dev.tideline.webhook.receiver.Receivers;
import dev.tideline.webhook.receiver.Result;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.scheduler.VirtualTimeScheduler;

/** One webhook's surroundings in virtual time: a log of numbered events, a stored row, and a receiver that the test answers for. */
final class Stage implements WebhookFeeds, WebhookReports, Receivers {
    final VirtualTimeScheduler time = VirtualTimeScheduler.create();
    final SharedBudget memory = new SharedBudget("memory", () -> 1024 * 1024);
    final StoredWebhook.Builder webhook = StoredWebhook.newBuilder()
            .setShown(Webhook.newBuilder()
                    .setId("w")
                    .setUrl("https://a.example")
                    .setMaxBatch(2)
                    .setStatus(WebhookStatus.WEBHOOK_STATUS_ACTIVE));
    final WebhookProgress.Builder stored = WebhookProgress.newBuilder().setCursor("0");
    final List<Request> requests = new ArrayList<>();
    final List<WebhookReport.Entry> reports = new ArrayList<>();
    final Roster roster = new Roster(
            "acme",
            new Surroundings(
                    this,
                    this,
                    this,
                    memory,
                    new Turns(2),
                    this::isEntitled,
                    new VirtualClock(),
                    new DeliveryMeters(new SimpleMeterRegistry())),
            time);

    boolean entitled = true;
    boolean takesReports = true;
    boolean deleted;
    boolean takesLongPolls = true;
    int reads;
    int oldestKept = 1;
    private int head;
    private Sinks.Empty<Void> news = Sinks.empty();

    record Request(Delivery delivery, long atMs, Sinks.One<Result> answer) {
        /** What follows {@code "items":}. */
        String says() {
            return new String(delivery.body(), UTF_8).replaceAll(".*\"items\":|,\"cursor_expired\":false}", "");
        }

        boolean isUnderWay() {
            return answer.currentSubscriberCount() > 0;
        }
    }

    private final class VirtualClock extends Clock {
        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(nowMs());
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }

    long nowMs() {
        return time.now(TimeUnit.MILLISECONDS);
    }

    void pass(long ms) {
        time.advanceTimeBy(Duration.ofMillis(ms));
    }

    void publish(int events) {
        head += events;
        Sinks.Empty<Void> waiting = news;
        news = Sinks.empty();
        var unused = waiting.tryEmitEmpty();
        pass(1);
    }

    /** As the projector makes a change, and the service hears of it. */
    void change(Consumer<StoredWebhook.Builder> change) {
        change.accept(webhook.setChangedSeq(webhook.getChangedSeq() + 1));
        roster.reload();
        pass(1);
    }

    void update(Consumer<Webhook.Builder> change) {
        change(row -> change.accept(row.setUpdatedSeq(row.getChangedSeq()).getShownBuilder()));
    }

    void seek(String cursor) {
        stored.setCursor(cursor);
        change(row -> row.setUpdatedSeq(row.getChangedSeq()).setSoughtSeq(row.getChangedSeq()));
    }

    Request last() {
        return requests.get(requests.size() - 1);
    }

    void answer(int status) {
        answer(status, null);
    }

    void answer(int status, String retryAfter) {
        assertThat(last().isUnderWay()).as("a request is under way").isTrue();
        var unused = last().answer().tryEmitValue(Result.answered(status, retryAfter, nowMs()));
        pass(1);
    }

    List<String> said() {
        return requests.stream().map(Request::says).toList();
    }

    @Override
    public Mono<WebhookRoster> roster(String tenant) {
        WebhookRoster.Builder all = WebhookRoster.newBuilder();
        if (!deleted) {
            all.addEntriesBuilder().setWebhook(webhook).setProgress(stored);
        }
        return Mono.just(all.build());
    }

    @Override
    public Mono<WebhookPage> read(WebhookRead read) {
        reads++;
        if (read.getWait() && !takesLongPolls) {
            return Mono.error(Refusal.overloaded("too many streams", 1));
        }
        if (deleted || read.getChangedSeq() != webhook.getChangedSeq()) {
            return Mono.error(Code.ABORTED.because("changed"));
        }
        if (Integer.parseInt(read.getAfter()) + 1 < oldestKept) {
            return Mono.just(WebhookPage.newBuilder()
                    .setItems(ByteString.copyFromUtf8("[]"))
                    .setCursorExpired(true)
                    .setNextCursor("" + head)
                    .build());
        }
        int first = read.getFromOldest() ? oldestKept : Integer.parseInt(read.getAfter()) + 1;
        List<Integer> items = IntStream.rangeClosed(first, head)
                .limit(read.getWebhook().getMaxBatch())
                .boxed()
                .toList();
        return items.isEmpty() && read.getWait()
                ? news.asMono().then(Mono.defer(() -> read(read)))
                : Mono.just(WebhookPage.newBuilder()
                        .setItems(ByteString.copyFromUtf8(items.toString()))
                        .setCount(items.size())
                        .setHasMore(first + items.size() <= head)
                        .setNextCursor("" + (first + items.size() - 1))
                        .build());
    }

    @Override
    public Mono<Void> report(WebhookReport report) {
        return takesReports
                ? Mono.fromRunnable(() -> reports.addAll(report.getEntriesList()))
                : Mono.error(Code.UNAVAILABLE.because("down"));
    }

    @Override
    public Mono<Result> post(Delivery delivery) {
        assertThat(requests.isEmpty() || !last().isUnderWay())
                .as("one request at a time")
                .isTrue();
        requests.add(new Request(delivery, nowMs(), Sinks.one()));
        return last().answer().asMono();
    }

    private boolean isEntitled() {
        return entitled;
    }
}
