package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.webhook.WebhookCallers;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.internal.ViewQuery;
import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.webhook.WebhookFeeds;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The feed as webhooks read it. One that does not see the scope of its filter is not refused: it gets nothing, and its cursor moves on. */
public final class WebhookFeed implements WebhookFeeds {
    /** Well within what servers take by default, and little to hold while a receiver hangs. */
    private static final int DELIVERY_BYTES = 256 * 1024;

    private final Feed feed;
    private final Consistency consistency;
    private final Workers workers;

    /** One timer for all that wait, so that the webhooks of a quiet tenant cost nothing. */
    private final Flux<Long> ticks = Flux.interval(CURSOR_PACE).share();

    public WebhookFeed(Feed feed, Consistency consistency, Workers workers) {
        this.feed = feed;
        this.consistency = consistency;
        this.workers = workers;
    }

    @Override
    public Mono<WebhookRoster> roster(String tenant) {
        return consistency
                .read(Query.newBuilder()
                        .setCaller(WebhookCallers.service(tenant))
                        .setWebhookRoster(true)
                        .build())
                .map(answer -> Wire.decode(WebhookRoster.parser(), answer.getResult()));
    }

    @Override
    public Mono<WebhookPage> read(WebhookRead read) {
        Caller caller = WebhookCallers.reader(read.getTenant(), read.getWebhook(), read.getChangedSeq());
        EventId after = EventId.parse("after", read.getAfter());
        FeedQuery query = FeedQuery.of(read.getWebhook(), read.getFromOldest() ? null : after);
        return consistency.position(caller, ViewQuery.getDefaultInstance()).flatMap(position -> {
            FeedPage page = feed.read(position, query, DELIVERY_BYTES);
            // It is judged after the read, so nothing after the cursor can have been lost before that.
            if (read.getFromOldest() && feed.start(position, after).isEmpty()) {
                return Mono.just(FeedPage.expired(query, new EventId(position.epoch(), position.seq()))
                        .forWebhook());
            }
            if (!read.getWait() || !page.isUneventful()) {
                return Mono.just(page.forWebhook());
            }
            TenantLog log = position.log();
            return Mono.firstWithSignal(
                            Feed.news(position, query),
                            ticks.any(tick -> log.head() != after.seq()).then())
                    // The tailer, which wakes it, must not be kept busy.
                    .then(workers.run(
                            read.getTenant(),
                            () -> read.toBuilder().setWait(false).build()))
                    .flatMap(this::read);
        });
    }
}
