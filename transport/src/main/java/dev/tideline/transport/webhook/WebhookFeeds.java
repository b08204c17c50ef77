package dev.tideline.transport.webhook;

import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookRoster;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** The gateway, as the webhook service sees it. */
public interface WebhookFeeds {
    String ROSTER_PATH = "/internal/webhooks/roster";
    String READ_PATH = "/internal/webhooks/read";

    /** A cursor passes the events that do not match this often. Between processes no read is held for longer, so that a dead gateway shows. */
    Duration CURSOR_PACE = Duration.ofSeconds(20);

    Mono<WebhookRoster> roster(String tenant);

    Mono<WebhookPage> read(WebhookRead read);
}
