package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.webhook.WebhookCallers;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.internal.ViewQuery;
import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.transport.webhook.WebhookFeeds;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** The feed as webhooks read it. */
public record WebhookFeed(Feed feed, Consistency consistency) implements WebhookFeeds {
    /** Well within what servers take by default, and little to hold while a receiver hangs. */
    private static final int DELIVERY_BYTES = 256 * 1024;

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
        FeedQuery query = FeedQuery.of(
                read.getWebhook(), read.getFromOldest() ? null : after, read.getWait() ? LONGEST_WAIT : Duration.ZERO);
        Mono<FeedPage> page = feed.follow(caller, query, DELIVERY_BYTES);
        return (read.getFromOldest() ? page.flatMap(oldest -> unlessExpired(caller, after, query, oldest)) : page)
                .map(FeedPage::forWebhook);
    }

    /** It is judged after the read, so nothing after the cursor can have been lost before that. */
    private Mono<FeedPage> unlessExpired(Caller caller, EventId cursor, FeedQuery query, FeedPage page) {
        return consistency
                .position(caller, ViewQuery.getDefaultInstance())
                .map(position -> feed.start(position, cursor).isPresent()
                        ? page
                        : FeedPage.expired(query, new EventId(position.epoch(), position.seq())));
    }
}
