package dev.tideline.gateway.consistency;

import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.internal.TailChunk;
import dev.tideline.internal.TailQuery;
import dev.tideline.internal.View;
import dev.tideline.internal.ViewQuery;
import dev.tideline.kafka.Windows;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.http.Admission;
import dev.tideline.transport.query.Projection;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * The one rule behind every read: ask the projector, which answers once it has run all that was acknowledged. A read of the
 * log then waits until that holds the answer's seq. So a caller reads its writes, and a lagging gateway is told from a future seq.
 */
public final class Consistency {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    /** Another gateway may be ready, and the proxy tries it once this one has refused. */
    private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(1);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(50);
    /** If an event's preview is lost, its commit brings it. After this long the question is asked again. */
    private static final Duration COMMIT_WAIT = Duration.ofSeconds(1);
    /** A committed snapshot normally reaches the log within this time; if not, retention may have taken it. */
    private static final Duration TAILER_WAIT = Duration.ofMillis(20);

    private final Projection projection;
    private final LocalLog local;
    private final LogEnd logEnd;
    private final Workers workers;
    private final SharedBudget responses;
    private final Windows windows;
    private final Clock clock;

    /** A reader's view at a seq, and a log that holds that seq. */
    public record Position(TenantLog log, String epoch, long seq, ReaderView view) {}

    public Consistency(
            Projection projection,
            LocalLog local,
            LogEnd logEnd,
            Workers workers,
            SharedBudget responses,
            Windows windows,
            Clock clock) {
        this.workers = workers;
        this.responses = responses;
        this.projection = projection;
        this.local = local;
        this.logEnd = logEnd;
        this.windows = windows;
        this.clock = clock;
    }

    /** A successful answer. */
    public Mono<Answer> read(Query query) {
        return persist(query.getCaller(), partition -> answer(query));
    }

    public Mono<Position> position(Caller caller, ViewQuery filters) {
        Query query = Query.newBuilder().setCaller(caller).setView(filters).build();
        return persist(
                        caller,
                        partition -> answer(query)
                                .filterWhen(answer -> isOrWasInTheLog(partition, caller, answer))
                                .flatMap(answer -> logHolding(partition, caller, answer)
                                        .map(log -> new Position(
                                                log,
                                                answer.getEpoch(),
                                                answer.getSeq(),
                                                new ReaderView(
                                                        caller, Wire.decode(View.parser(), answer.getResult()))))))
                // A stream's chain of operators lasts as long as it does, and must not keep the answer.
                .onTerminateDetach();
    }

    private <T> Mono<T> persist(Caller caller, Function<PartitionLog, Mono<T>> attempt) {
        return Mono.defer(() -> persist(caller, attempt, System.nanoTime()));
    }

    /** Repeats an attempt that comes back empty. */
    private <T> Mono<T> persist(Caller caller, Function<PartitionLog, Mono<T>> attempt, long startNanos) {
        if (clock.millis() >= caller.getExpiresAtMs()) {
            throw TokenRules.expired();
        }
        PartitionLog partition = local.partitionOf(caller.getTenant());
        long waitedNanos = System.nanoTime() - startNanos;
        if (!partition.isServing() && waitedNanos >= CATCH_UP_PATIENCE.toNanos()) {
            throw Code.UNAVAILABLE.because("the gateway is catching up with the log: retry");
        }
        if (waitedNanos >= PATIENCE.toNanos()) {
            throw Code.UNAVAILABLE.because("the tenant's state is not available yet: retry");
        }
        return (partition.isServing() ? attempt.apply(partition) : Mono.<T>empty())
                .switchIfEmpty(Mono.defer(
                        () -> Mono.delay(RETRY_PAUSE).flatMap(tick -> persist(caller, attempt, startNanos))));
    }

    private Mono<Answer> answer(Query query) {
        return projection
                .ask(query)
                .filter(answer -> !answer.hasMovedTo())
                .flatMap(answer ->
                        answer.hasFailure() ? Mono.error(Refusal.of(answer.getFailure())) : Mono.just(answer));
    }

    /** Only what is committed can have been lost to retention. What is not is on its way, and the tail must not overtake it. */
    private Mono<Boolean> isOrWasInTheLog(PartitionLog partition, Caller caller, Answer answer) {
        return answer.getCommitted()
                ? Mono.just(true)
                : Mono.using(() -> responses.lease(caller.getTenant()), memory -> {
                    if (answer.getResult().size() > Admission.SMALL_BYTES) {
                        memory.take(answer.getResult().size());
                    }
                    return arrives(partition, caller, answer, COMMIT_WAIT);
                });
    }

    private Mono<TenantLog> logHolding(PartitionLog partition, Caller caller, Answer answer) {
        TenantLog ready = partition.tenant(caller.getTenant());
        if (ready != null && isComplete(ready, answer)) {
            return Mono.just(ready);
        }
        return arrives(partition, caller, answer, TAILER_WAIT)
                .flatMap(arrived -> arrived ? Mono.empty() : logEnd.reachedBy(partition))
                .then(Mono.defer(() -> {
                    TenantLog log = partition.tenant(caller.getTenant());
                    return log != null && isComplete(log, answer)
                            ? Mono.just(log)
                            : backfill(partition, caller, answer, 0);
                }));
    }

    private boolean isComplete(TenantLog log, Answer answer) {
        return log.holds(answer.getEpoch(), answer.getSeq())
                && !log.needsBackfill(windows.stream().keepEvents());
    }

    /** Copies the projector's tail, up to {@code answer}, into the log. */
    private Mono<TenantLog> backfill(PartitionLog partition, Caller caller, Answer answer, long afterSeq) {
        Query query = Query.newBuilder()
                .setCaller(caller)
                .setTail(TailQuery.newBuilder().setAfterSeq(afterSeq))
                .build();
        return answer(query)
                .filter(tail -> tail.getEpoch().equals(answer.getEpoch()))
                .flatMap(tail -> workers.run(caller.getTenant(), () -> tail))
                .flatMap(tail -> {
                    List<EncodedEnvelope> events =
                            Wire.decode(TailChunk.parser(), tail.getResult()).getEventsList().stream()
                                    .map(event -> EncodedEnvelope.of(event.toByteArray()))
                                    .filter(event -> event.seq() <= answer.getSeq())
                                    .toList();
                    if (!events.isEmpty()) {
                        return partition.backfill(caller.getTenant(), answer.getEpoch(), tail.getSeq(), events)
                                ? backfill(
                                        partition,
                                        caller,
                                        answer,
                                        events.get(events.size() - 1).seq())
                                : Mono.empty();
                    }
                    return Mono.justOrEmpty(partition.tenant(caller.getTenant()))
                            .filter(log -> log.holds(answer.getEpoch(), answer.getSeq()))
                            .doOnNext(TenantLog::markBackfilled);
                });
    }

    private Mono<Boolean> arrives(PartitionLog partition, Caller caller, Answer answer, Duration wait) {
        BooleanSupplier held = () -> partition.holds(caller.getTenant(), answer.getEpoch(), answer.getSeq());
        // The tailer must not be kept busy with what the waiting readers do next.
        return held.getAsBoolean()
                ? Mono.just(true)
                : partition
                        .until(held)
                        .thenReturn(true)
                        .timeout(wait, Mono.just(false))
                        .flatMap(arrived -> workers.run(caller.getTenant(), () -> arrived));
    }
}
