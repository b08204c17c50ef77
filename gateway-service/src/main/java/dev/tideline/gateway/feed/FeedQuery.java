package dev.tideline.gateway.feed;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.ViewQuery;
import dev.tideline.transport.http.Parameters;
import dev.tideline.v1.Webhook;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checked parameters of {@code events.list}. {@code cursor} is {@code after} or, going backwards, {@code before}. */
public record FeedQuery(
        @Nullable EventId cursor,
        boolean newestFirst,
        boolean fromNow,
        TypePatterns types,
        int limit,
        ViewQuery scopes,
        Duration maxWait) {
    private static final List<String> PARAMETERS =
            List.of("after", "before", "brand", "from_now", "limit", "newest_first", "types", "wait", "workspace");
    private static final int USUAL_LIMIT = 100;
    private static final int MAX_LIMIT = 200;
    private static final int MAX_WAIT_SECONDS = 30;

    public static FeedQuery parse(Parameters parameters) {
        parameters.allowOnly("the feed", PARAMETERS);
        String after = parameters.single("after");
        String before = parameters.single("before");
        boolean newestFirst = parameters.flag("newest_first");
        boolean fromNow = parameters.flag("from_now");
        if (fromNow && !(after + before).isEmpty()) {
            throw Refusal.invalid("from_now cannot go with after or before");
        }
        if (newestFirst ? !after.isEmpty() : !before.isEmpty()) {
            throw Refusal.invalid(
                    newestFirst ? "after cannot go with newest_first: use before" : "before needs newest_first");
        }
        List<String> types = parameters.list("types");
        return new FeedQuery(
                (after + before).isEmpty() ? null : EventId.parse(newestFirst ? "before" : "after", after + before),
                newestFirst,
                fromNow,
                types.isEmpty() ? TypePatterns.ALL : TypePatterns.parse("types", types),
                (int) parameters.number("limit", USUAL_LIMIT, 1, MAX_LIMIT),
                ViewQuery.newBuilder()
                        .setBrandId(Names.optionalUuid("brand", parameters.single("brand")))
                        .setWorkspaceId(Names.optionalUuid("workspace", parameters.single("workspace")))
                        .build(),
                Duration.ofSeconds(parameters.number("wait", 0, 0, MAX_WAIT_SECONDS)));
    }

    /** A read forwards, with the parameters of a webhook. */
    static FeedQuery of(Webhook webhook, @Nullable EventId after) {
        return new FeedQuery(
                after,
                false,
                false,
                webhook.getTypesCount() == 0 ? TypePatterns.ALL : new TypePatterns(Set.copyOf(webhook.getTypesList())),
                webhook.getMaxBatch(),
                ViewQuery.newBuilder()
                        .setBrandId(webhook.getBrandId())
                        .setWorkspaceId(webhook.getWorkspaceId())
                        .build(),
                Duration.ZERO);
    }

    public Selection selection(ReaderView view) {
        return new Selection(view, types, false, scopes.getWorkspaceId(), scopes.getBrandId());
    }
}
