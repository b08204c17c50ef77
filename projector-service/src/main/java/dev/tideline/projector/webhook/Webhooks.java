package dev.tideline.projector.webhook;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.domain.event.OwnType;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.projector.rows.WebhookProgressRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Quota;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookStatus;
import java.util.List;
import java.util.function.Consumer;

/** The rows about webhooks. They hold secrets, so they are written beside their events and not from them. */
final class Webhooks {
    static final int MAX_WEBHOOKS = 100;

    private static final Table<StoredWebhook> WEBHOOKS = Table.uncached('f', StoredWebhook.getDefaultInstance());
    private static final Table<WebhookProgressRow> PROGRESS =
            Table.uncached('F', WebhookProgressRow.getDefaultInstance());

    private Webhooks() {}

    static Slot<StoredWebhook> rows(TenantState state) {
        return state.in(WEBHOOKS);
    }

    static Slot<WebhookProgressRow> progress(TenantState state, String id) {
        return state.in(PROGRESS).at(id);
    }

    static Quota quota(TenantState state) {
        return Quota.ofTenant(state, "webhooks", MAX_WEBHOOKS, "a tenant may have at most 100 webhooks");
    }

    /** A webhook of a staff caller's tenant. */
    static StoredWebhook require(Viewer viewer, String id) {
        viewer.requireStaff();
        StoredWebhook webhook = rows(viewer.state()).at(id).find();
        if (webhook == null) {
            throw Hidden.notFound("webhook", id, false);
        }
        return webhook;
    }

    static Webhook shown(TenantState state, StoredWebhook webhook) {
        WebhookProgress progress =
                progress(state, webhook.getShown().getId()).orEmpty().getProgress();
        Webhook.Builder shown = webhook.getShown().toBuilder().setCursor(progress.getCursor());
        if (shown.getStatus() == WebhookStatus.WEBHOOK_STATUS_ACTIVE && progress.hasRetry()) {
            shown.setStatus(WebhookStatus.WEBHOOK_STATUS_RETRYING)
                    .setStatusReason(progress.getRetry().getError())
                    .setNextAttemptAtMs(progress.getRetry().getDueAtMs());
        }
        return shown.build();
    }

    /** Stores a change, and announces it. */
    @CanIgnoreReturnValue
    static StoredWebhook save(Step step, OwnType type, StoredWebhook.Builder changed, List<String> fields) {
        StoredWebhook webhook = changed.setChangedSeq(step.nextSeq()).build();
        step.emit(event(step, type, webhook.getShown()).addAllChangedFields(fields));
        step.apply(edit -> edit.put(rows(edit.state()).at(webhook.getShown().getId()), webhook));
        return webhook;
    }

    static void disable(Step step, StoredWebhook.Builder webhook, String reason) {
        webhook.getShownBuilder()
                .setStatus(WebhookStatus.WEBHOOK_STATUS_DISABLED)
                .setStatusReason(reason);
        save(step, OwnType.WEBHOOK_UPDATED, webhook, List.of("status"));
    }

    static void changeProgress(Step step, String id, Consumer<WebhookProgress.Builder> change) {
        Slot<WebhookProgressRow> slot = progress(step.state(), id);
        WebhookProgressRow.Builder row = slot.orEmpty().toBuilder();
        change.accept(row.getProgressBuilder());
        step.apply(edit -> edit.put(slot, row.build()));
    }

    static Envelope.Builder event(Step step, OwnType type, Webhook shown) {
        return step.event(type, Audiences.PLATFORM, shown.getId())
                .setWebhook(shown.toBuilder().clearUrl());
    }
}
