package dev.tideline.webhook.delivery;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRoster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** One tenant's webhooks. It loads them whenever they may have changed, and reports their progress in one call. Any thread may call it. */
public final class Roster {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
    private static final Duration REPORT_EVERY = Duration.ofMillis(700);
    private static final Duration PAUSE_AFTER_SETBACK = Duration.ofMillis(500);

    /** Ingest has given up on a report by then. */
    private static final Duration LATEST_ARRIVAL = Duration.ofSeconds(30);

    private final String tenant;
    private final Surroundings around;
    private final Scheduler thread;
    private final Map<String, Courier> couriers = new HashMap<>();
    private final Chore loading = new Chore(this::load);
    private final Chore reporting;
    private boolean closed;

    /** Work of which one run is under way at a time. Asking for it during a run brings one more. */
    private final class Chore {
        private final Supplier<Mono<?>> work;
        private boolean running;
        private boolean wanted;

        Chore(Supplier<Mono<?>> work) {
            this.work = work;
        }

        void ask() {
            wanted = true;
            if (running || closed) {
                return;
            }
            running = true;
            wanted = false;
            var unused = Mono.defer(work)
                    .then(Mono.just(true))
                    .onErrorResume(failure -> {
                        LOG.debug(
                                "A call for the webhooks of {} failed: {}",
                                tenant,
                                failure.getClass().getName());
                        around.meters().recordSetback();
                        return Mono.delay(PAUSE_AFTER_SETBACK, thread).thenReturn(false);
                    })
                    .publishOn(thread)
                    .subscribe(done -> {
                        running = false;
                        if (wanted || !done) {
                            ask();
                        }
                    });
        }
    }

    public Roster(String tenant, Surroundings around, Scheduler thread) {
        this.tenant = tenant;
        this.around = around;
        this.thread = thread;
        reporting = new Chore(() -> Mono.delay(REPORT_EVERY, thread).flatMap(tick -> report()));
    }

    public void reload() {
        var unused = thread.schedule(loading::ask);
    }

    /** Ends every request, and then makes a last report, so that the next owner repeats little. */
    public Mono<Void> handOver() {
        return Mono.defer(() -> {
                    couriers.values().stream().map(Courier::journal).forEach(Journal::noteNews);
                    Mono<Void> last = closed || couriers.isEmpty() ? Mono.empty() : report();
                    end();
                    return last;
                })
                .subscribeOn(thread);
    }

    /** Ends every request. Another instance may be further by now, so it reports nothing. */
    public void drop() {
        var unused = thread.schedule(this::end);
    }

    private void end() {
        closed = true;
        serve(WebhookRoster.getDefaultInstance());
    }

    private Mono<WebhookRoster> load() {
        return around.feeds()
                .roster(tenant)
                .onErrorReturn(
                        failure -> failure instanceof Refusal refusal && refusal.code() == Code.NOT_FOUND,
                        WebhookRoster.getDefaultInstance())
                .publishOn(thread)
                .filter(loaded -> !closed)
                .doOnNext(this::serve);
    }

    private void serve(WebhookRoster loaded) {
        Map<String, Courier> gone = new HashMap<>(couriers);
        for (WebhookRoster.Entry entry : loaded.getEntriesList()) {
            String id = entry.getWebhook().getShown().getId();
            Courier known = gone.remove(id);
            if (known == null) {
                Courier courier = new Courier(tenant, entry, around, thread, loading::ask, reporting::ask);
                couriers.put(id, courier);
                around.meters().addWebhooks(1);
                courier.start();
            } else {
                known.change(entry);
            }
        }
        gone.values().forEach(Courier::stop);
        couriers.keySet().removeAll(gone.keySet());
        around.meters().addWebhooks(-gone.size());
    }

    private Mono<Void> report() {
        if (!around.entitled().getAsBoolean()) {
            return Mono.error(Code.UNAVAILABLE.because("another instance may be further by now"));
        }
        Map<Journal, WebhookReport.Entry> news = new HashMap<>();
        couriers.values().forEach(courier -> courier.takeNews().ifPresent(entry -> news.put(courier.journal(), entry)));
        return news.isEmpty()
                ? Mono.empty()
                : around.reports()
                        .report(WebhookReport.newBuilder()
                                .setTenant(tenant)
                                .addAllEntries(news.values())
                                .build())
                        .publishOn(thread)
                        .doOnSuccess(nothing -> news.forEach(Journal::reported))
                        .doOnError(failure -> {
                            Set<Journal> journals = Set.copyOf(news.keySet());
                            journals.forEach(Journal::noteNews);
                            // It may yet be applied, on top of the next one. That would only bring repeats, and is
                            // mended then.
                            var unused = thread.schedule(
                                    () -> journals.forEach(Journal::noteNews),
                                    LATEST_ARRIVAL.toMillis(),
                                    TimeUnit.MILLISECONDS);
                        });
    }
}
