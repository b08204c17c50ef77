package dev.tideline.webhook.delivery;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRetry;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.v1.WebhookAttempt;
import dev.tideline.v1.WebhookStatus;
import dev.tideline.webhook.receiver.Delivery;
import dev.tideline.webhook.receiver.Result;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/** One webhook: it reads a page, posts it, and moves the cursor once that is taken. It holds no more than that page. */
final class Courier {
    private static final Duration PAUSE_AFTER_SETBACK = Duration.ofMillis(500);

    /** How long a request to a URL that has been replaced may still take. */
    private static final Duration GRACE = Duration.ofMillis(500);

    /** A connection and its buffers. */
    private static final int REQUEST_BYTES = 32 * 1024;

    private final String tenant;
    private final Surroundings around;
    private final Scheduler thread;
    private final Runnable onStale;
    private final Journal journal;
    private StoredWebhook webhook;
    private State state = State.RESTING;

    /** The last page reached the head, so the next read may be a long poll. */
    private boolean caughtUp;

    /** Whatever the state waits for. */
    private Disposable awaited = Disposables.disposed();

    /** Cuts the request under way short. */
    private Sinks.Empty<Void> abandon = Sinks.empty();

    /** Once the receiver has heard that the cursor expired, and until that has moved: the head at the time. */
    private @Nullable String expiryToldAt;

    private enum State {
        /** Paused, disabled, or waiting for a time. A change ends it at once. */
        RESTING,
        /** Perhaps in a long poll. A change ends it at once. */
        READING,
        /** A change waits for the answer, as only one request may be under way. */
        POSTING
    }

    /** {@code onStale} is told when the webhook may have changed, and {@code onNews} when there is something to report. */
    Courier(
            String tenant,
            WebhookRoster.Entry stored,
            Surroundings around,
            Scheduler thread,
            Runnable onStale,
            Runnable onNews) {
        this.tenant = tenant;
        this.around = around;
        this.thread = thread;
        this.onStale = onStale;
        webhook = stored.getWebhook();
        journal = new Journal(stored.getProgress(), onNews);
    }

    Journal journal() {
        return journal;
    }

    Optional<WebhookReport.Entry> takeNews() {
        return journal.takeNews(webhook);
    }

    void start() {
        goOn();
    }

    void stop() {
        awaited.dispose();
    }

    void change(WebhookRoster.Entry stored) {
        StoredWebhook before = webhook;
        webhook = stored.getWebhook();
        if (webhook.equals(before)) {
            return;
        }
        if (webhook.getSoughtSeq() != before.getSoughtSeq()) {
            moveTo(stored.getProgress().getCursor());
        }
        if (webhook.getUpdatedSeq() != before.getUpdatedSeq()) {
            journal.forgetFailures();
        }
        if (state != State.POSTING) {
            awaited.dispose();
            goOn();
        } else if (!webhook.getShown().getUrl().equals(before.getShown().getUrl())) {
            var unused = thread.schedule(abandon::tryEmitEmpty, GRACE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void goOn() {
        WebhookProgress progress = journal.progress();
        WebhookRetry retry = progress.getRetry();
        long waitMs =
                Math.min(retry.getWaitMs(), retry.getDueAtMs() - around.clock().millis());
        state = State.RESTING;
        if (progress.getTestsDone() < webhook.getTestsWanted() && !webhook.getMemberRemoved()) {
            test(progress.getTestsDone(), webhook.getTestsWanted());
        } else if (webhook.getShown().getStatus() == WebhookStatus.WEBHOOK_STATUS_ACTIVE && !journal.isDisabling()) {
            if (waitMs > 0) {
                rest(Duration.ofMillis(waitMs), this::read);
            } else {
                read();
            }
        }
    }

    /** One that gets no answer stands for all that were wanted by then, or they could hold deliveries up for hours. */
    private void test(long done, long wanted) {
        post(
                Delivery.test(tenant, webhook, done),
                WebhookPage.getDefaultInstance(),
                result -> journal.noteTests(result.status() == 0 ? wanted : done + 1));
    }

    private void read() {
        String after =
                Objects.requireNonNullElse(expiryToldAt, journal.progress().getCursor());
        WebhookRead read = WebhookRead.newBuilder()
                .setTenant(tenant)
                .setWebhook(webhook.getShown())
                .setChangedSeq(webhook.getChangedSeq())
                .setAfter(after)
                .setFromOldest(expiryToldAt != null)
                .setWait(caughtUp && expiryToldAt == null && !journal.progress().hasRetry())
                .build();
        state = State.READING;
        caughtUp = false;
        Mono<WebhookPage> reading = Mono.defer(() -> around.feeds().read(read)).publishOn(thread);
        awaited = (read.getWait() ? reading : around.backlogs().take(tenant, reading))
                .subscribe(page -> deliver(after, page), this::readFailed);
    }

    private void readFailed(Throwable failure) {
        if (failure instanceof Refusal refusal
                && (refusal.code() == Code.ABORTED || refusal.code() == Code.NOT_FOUND)) {
            onStale.run();
        } else {
            around.meters().recordSetback();
        }
        rest(PAUSE_AFTER_SETBACK, this::goOn);
    }

    private void deliver(String after, WebhookPage page) {
        caughtUp = !page.getHasMore();
        if (page.getCount() == 0 && !page.getCursorExpired()) {
            journal.forgetFailures();
            moveTo(page.getNextCursor());
            goOn();
            return;
        }
        StoredWebhook readAs = webhook;
        post(
                Delivery.of(tenant, webhook, after, page),
                page.toBuilder().clearItems().build(),
                settling(readAs, page.getNextCursor(), page.getCursorExpired()));
    }

    /** What an answer does. A seek since the read wins over it, and an update forgives a failure. */
    private Consumer<Result> settling(StoredWebhook readAs, String next, boolean expired) {
        return result -> {
            if (!result.isTaken()) {
                if (webhook.getUpdatedSeq() == readAs.getUpdatedSeq()) {
                    journal.noteFailure(result, around.clock().millis());
                }
            } else if (webhook.getSoughtSeq() == readAs.getSoughtSeq()) {
                journal.forgetFailures();
                if (expired) {
                    expiryToldAt = next;
                } else {
                    moveTo(next);
                }
            }
        };
    }

    private void post(Delivery delivery, WebhookPage about, Consumer<Result> settle) {
        long bytes = REQUEST_BYTES + (long) delivery.body().length;
        if (!mayPost(bytes)) {
            awaitLeaveToPost(bytes);
            return;
        }
        SharedBudget.Lease memory = around.memory().lease(tenant);
        memory.set(bytes);
        long startMs = around.clock().millis();
        long startNanos = System.nanoTime();
        state = State.POSTING;
        abandon = Sinks.empty();
        awaited = around.receivers()
                .post(delivery)
                .takeUntilOther(abandon.asMono())
                .defaultIfEmpty(Result.ABANDONED)
                .doOnTerminate(memory::close)
                .doOnCancel(memory::close)
                .publishOn(thread)
                .subscribe(result -> {
                    WebhookAttempt attempt = WebhookAttempt.newBuilder()
                            .setAtMs(startMs)
                            .setFirstId(about.getFirstId())
                            .setLastId(about.getLastId())
                            .setCount(about.getCount())
                            .setHttpStatus(result.status())
                            .setError(result.error())
                            .setDurationMs(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos))
                            .build();
                    around.meters().record(attempt);
                    journal.noteAttempt(attempt);
                    settle.accept(result);
                    goOn();
                });
    }

    /** A retry is refused sooner, so that receivers which hang leave room for those that answer. */
    private boolean mayPost(long bytes) {
        SharedBudget memory = around.memory();
        return around.entitled().getAsBoolean()
                && (journal.progress().hasRetry()
                        ? memory.hasRoomToLast(tenant, bytes)
                        : memory.hasRoom(tenant, bytes));
    }

    /** The page is let go, and read again afterwards. */
    private void awaitLeaveToPost(long bytes) {
        around.meters().recordSetback();
        caughtUp = false;
        rest(PAUSE_AFTER_SETBACK, () -> {
            if (mayPost(bytes)) {
                goOn();
            } else {
                awaitLeaveToPost(bytes);
            }
        });
    }

    private void moveTo(String cursor) {
        expiryToldAt = null;
        journal.moveTo(cursor);
    }

    private void rest(Duration time, Runnable then) {
        state = State.RESTING;
        awaited = thread.schedule(then, time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
