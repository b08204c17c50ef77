package dev.tideline.webhook.delivery;

import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRetry;
import dev.tideline.v1.WebhookAttempt;
import dev.tideline.webhook.receiver.Result;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** One webhook's progress, and what of it the projector has yet to hear. */
final class Journal {
    /** No more are ever shown. */
    private static final int MAX_ATTEMPTS = 100;

    private final Runnable onNews;
    private final Deque<WebhookAttempt> unreported = new ArrayDeque<>();
    private WebhookProgress progress;
    private String disablingReason = "";
    private boolean hasNews;

    Journal(WebhookProgress stored, Runnable onNews) {
        progress = stored;
        this.onNews = onNews;
    }

    WebhookProgress progress() {
        return progress;
    }

    boolean isDisabling() {
        return !disablingReason.isEmpty();
    }

    void moveTo(String cursor) {
        set(progress.toBuilder().setCursor(cursor));
    }

    void forgetFailures() {
        disablingReason = "";
        if (progress.hasRetry()) {
            set(progress.toBuilder().clearRetry());
        }
    }

    void noteFailure(Result result, long nowMs) {
        WebhookRetry retry = Retries.after(progress.getRetry(), result, nowMs, ThreadLocalRandom.current());
        disablingReason = Retries.disablingReason(retry, result, nowMs);
        set(progress.toBuilder().setRetry(retry));
    }

    void noteTests(long done) {
        set(progress.toBuilder().setTestsDone(done));
    }

    void noteAttempt(WebhookAttempt attempt) {
        if (unreported.size() == MAX_ATTEMPTS) {
            unreported.remove();
        }
        unreported.add(attempt);
        set(progress.toBuilder().setAttemptsMade(progress.getAttemptsMade() + 1));
    }

    /** Empty if nothing has happened since the last one was made. */
    Optional<WebhookReport.Entry> takeNews(StoredWebhook webhook) {
        if (!hasNews) {
            return Optional.empty();
        }
        hasNews = false;
        return Optional.of(WebhookReport.Entry.newBuilder()
                .setId(webhook.getShown().getId())
                .setUpdatedSeq(webhook.getUpdatedSeq())
                .setSoughtSeq(webhook.getSoughtSeq())
                .setProgress(progress)
                .addAllAttempts(unreported)
                .setDisablingReason(disablingReason)
                .build());
    }

    void reported(WebhookReport.Entry entry) {
        while (unreported.size()
                > progress.getAttemptsMade() - entry.getProgress().getAttemptsMade()) {
            unreported.remove();
        }
    }

    void noteNews() {
        hasNews = true;
        onNews.run();
    }

    private void set(WebhookProgress.Builder next) {
        WebhookProgress before = progress;
        progress = next.build();
        if (!progress.equals(before)) {
            noteNews();
        }
    }
}
