package dev.tideline.gateway.feed;

import com.google.protobuf.StringValue;
import dev.tideline.internal.WebhookRead;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.webhook.WebhookFeeds;
import java.util.List;
import reactor.core.publisher.Mono;

/** Serves a webhook service in another process. */
public record WebhookFeedRoutes(InternalCalls calls, WebhookFeeds feeds) implements Routes {
    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                calls.endpoint(
                        WebhookFeeds.ROSTER_PATH,
                        StringValue.parser(),
                        (exchange, tenant) -> InternalCalls.answer(() -> {
                            exchange.admission().admit(tenant.getValue());
                            return feeds.roster(tenant.getValue());
                        })),
                calls.endpoint(
                        WebhookFeeds.READ_PATH,
                        WebhookRead.parser(),
                        (exchange, read) -> InternalCalls.answer(() -> {
                            exchange.admission().admit(read.getTenant());
                            if (!read.getWait()) {
                                return feeds.read(read);
                            }
                            exchange.admission().checkRoomToLast();
                            return feeds.read(read)
                                    .timeout(
                                            WebhookFeeds.CURSOR_PACE,
                                            Mono.defer(() -> feeds.read(read.toBuilder()
                                                    .setWait(false)
                                                    .build())));
                        })));
    }
}
