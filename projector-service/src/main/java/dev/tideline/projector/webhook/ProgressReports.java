package dev.tideline.projector.webhook;

import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.internal.WebhookReport;
import dev.tideline.projector.rows.WebhookProgressRow;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Slot;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.WebhookStatus;

/** Takes in what the webhook service has done. A report may be late or repeated, and loses to whatever staff did meanwhile. */
public final class ProgressReports {
    private ProgressReports() {}

    public static OperationResponse.Builder take(Step step, WebhookReport report) {
        step.viewer().requireStaff();
        for (WebhookReport.Entry entry : report.getEntriesList()) {
            StoredWebhook webhook =
                    Webhooks.rows(step.state()).at(entry.getId()).find();
            if (webhook != null) {
                take(step, webhook, entry);
            }
        }
        return Step.response();
    }

    private static void take(Step step, StoredWebhook webhook, WebhookReport.Entry entry) {
        Slot<WebhookProgressRow> slot = Webhooks.progress(step.state(), entry.getId());
        WebhookProgressRow before = slot.orEmpty();
        WebhookProgress stored = before.getProgress();
        WebhookProgress reported = entry.getProgress();
        boolean current = entry.getUpdatedSeq() == webhook.getUpdatedSeq();
        WebhookProgress progress = (current ? reported : stored)
                .toBuilder()
                        .setCursor((entry.getSoughtSeq() == webhook.getSoughtSeq() ? reported : stored).getCursor())
                        .setTestsDone(Math.max(stored.getTestsDone(), reported.getTestsDone()))
                        .setAttemptsMade(Math.max(stored.getAttemptsMade(), reported.getAttemptsMade()))
                        .build();
        int count = entry.getAttemptsCount();
        int fresh = (int) Math.min(count, progress.getAttemptsMade() - stored.getAttemptsMade());
        step.apply(edit -> {
            Attempts.add(
                    edit,
                    entry.getId(),
                    before.getAttemptsStored(),
                    entry.getAttemptsList().subList(count - fresh, count));
            edit.put(
                    slot,
                    WebhookProgressRow.newBuilder()
                            .setProgress(progress)
                            .setAttemptsStored(before.getAttemptsStored() + fresh)
                            .build());
        });
        if (current
                && !entry.getDisablingReason().isEmpty()
                && webhook.getShown().getStatus() == WebhookStatus.WEBHOOK_STATUS_ACTIVE) {
            Webhooks.disable(step, webhook.toBuilder(), entry.getDisablingReason());
        }
    }
}
