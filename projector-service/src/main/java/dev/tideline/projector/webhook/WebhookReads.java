package dev.tideline.projector.webhook;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.internal.WebhookVersion;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.ListWebhookAttemptsResponse;
import dev.tideline.v1.ListWebhooksRequest;
import dev.tideline.v1.ListWebhooksResponse;
import dev.tideline.v1.Webhook;

/** What staff and the webhook service read of webhooks. */
public final class WebhookReads {
    private WebhookReads() {}

    public static ListWebhooksResponse list(Viewer viewer, ListWebhooksRequest request) {
        viewer.requireStaff();
        Slot<StoredWebhook> rows = Webhooks.rows(viewer.state());
        Page<Webhook> page = new Page<>(rows, request.getPageToken(), Page.limit(request.getLimit()));
        rows.scan(page.from(), (key, webhook) -> page.offer(key, Webhooks.shown(viewer.state(), webhook)));
        return ListWebhooksResponse.newBuilder()
                .addAllWebhooks(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }

    public static ListWebhookAttemptsResponse attempts(Viewer viewer, String id) {
        var unused = Webhooks.require(viewer, Names.required("id", id));
        long stored = Webhooks.progress(viewer.state(), id).orEmpty().getAttemptsStored();
        return ListWebhookAttemptsResponse.newBuilder()
                .addAllAttempts(Attempts.newestFirst(viewer.state(), id, stored))
                .build();
    }

    public static WebhookRoster roster(Viewer viewer) {
        viewer.requireStaff();
        WebhookRoster.Builder roster = WebhookRoster.newBuilder();
        Webhooks.rows(viewer.state())
                .forEach(webhook -> roster.addEntriesBuilder()
                        .setWebhook(webhook)
                        .setProgress(Webhooks.progress(
                                        viewer.state(), webhook.getShown().getId())
                                .orEmpty()
                                .getProgress()));
        return roster.build();
    }

    /** Refuses to read the feed for a webhook as it once was. So a change holds at once, however late the service hears of it. */
    public static void requireUnchanged(TenantState state, WebhookVersion version) {
        StoredWebhook webhook = Webhooks.rows(state).at(version.getId()).find();
        if (webhook == null || webhook.getChangedSeq() != version.getChangedSeq()) {
            throw Code.ABORTED.because("the webhook has changed");
        }
    }
}
