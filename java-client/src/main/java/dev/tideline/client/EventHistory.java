package dev.tideline.client;

import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads appended events, and appends on what it has read. */
public final class EventHistory {
    public static final int LARGEST_PAGE = 1000;
    static final int POLL_SECONDS = 25;
    private static final int LONGEST_PAUSE_MS = 128;

    private final TidelineClient client;

    public EventHistory(TidelineClient client) {
        this.client = client;
    }

    /** Every event that the matches take, oldest first. Pages are fetched as the stream is read. */
    public Stream<StoredEvent> read(List<Match> matches) {
        return pages(ReadEventsRequest.newBuilder()
                        .addAllMatches(matches)
                        .setLimit(LARGEST_PAGE)
                        .build())
                .flatMap(page -> page.getEventsList().stream());
    }

    /** A request's page and those that follow it. It fails as {@code ABORTED} if the log is replaced meanwhile. */
    public Stream<ReadEventsResponse> pages(ReadEventsRequest request) {
        return Stream.iterate(
                client.read(Query.READ_EVENTS, request),
                Objects::nonNull,
                page -> page.getHasMore() ? after(page, request.toBuilder().clearWaitSeconds()) : null);
    }

    /** As {@link #pages} for a forward read, but without end: at the head it waits for events. */
    public Stream<ReadEventsResponse> follow(ReadEventsRequest request) {
        return Stream.iterate(
                client.read(Query.READ_EVENTS, request),
                page -> after(page, request.toBuilder().setWaitSeconds(POLL_SECONDS)));
    }

    /**
     * Folds the events that the matches take, and appends what the decision makes of that, unless another such event has come
     * first. Then it starts again, so the functions must have no other effect. To refuse, the decision throws.
     *
     * @return empty if the decision gave no events
     */
    public <S> Optional<OperationResponse> decide(
            List<Match> matches,
            Supplier<S> initial,
            BiFunction<S, StoredEvent, S> fold,
            Function<S, List<NewEvent>> decision) {
        return decideWithRecords(
                matches,
                initial,
                fold,
                state -> AppendRequest.newBuilder()
                        .addAllEvents(decision.apply(state))
                        .build());
    }

    /** As {@link #decide}, for a decision that gives a whole request. The condition and the epoch are added to it. */
    public <S> Optional<OperationResponse> decideWithRecords(
            List<Match> matches,
            Supplier<S> initial,
            BiFunction<S, StoredEvent, S> fold,
            Function<S, AppendRequest> decision) {
        ReadEventsRequest request = ReadEventsRequest.newBuilder()
                .addAllMatches(matches)
                .setLimit(LARGEST_PAGE)
                .build();
        long startNanos = System.nanoTime();
        for (int mostPauseMs = 1; ; mostPauseMs = Math.min(2 * mostPauseMs, LONGEST_PAUSE_MS)) {
            ReadEventsResponse last = ReadEventsResponse.getDefaultInstance();
            try {
                S state = initial.get();
                for (Iterator<ReadEventsResponse> pages = pages(request).iterator(); pages.hasNext(); ) {
                    last = pages.next();
                    for (StoredEvent event : last.getEventsList()) {
                        state = fold.apply(state, event);
                    }
                }
                AppendRequest append = decision.apply(state);
                return append.getEventsCount() + append.getPutRecordsCount() + append.getDeleteRecordsCount() == 0
                        ? Optional.empty()
                        : Optional.of(client.operate(append.toBuilder()
                                .addConditions(Condition.newBuilder()
                                        .addAllMatches(matches)
                                        .setAfterSeq(last.getSeq()))
                                .setEpoch(last.getEpoch())
                                .build()));
            } catch (TidelineException e) {
                // A record that a rival has deleted is missed before any condition is judged.
                boolean overtaken = e.code() == ErrorCode.ABORTED
                        || (e.code() == ErrorCode.NOT_FOUND
                                && client.read(
                                                        Query.READ_EVENTS,
                                                        request.toBuilder()
                                                                .setAfterSeq(last.getSeq())
                                                                .setLimit(1)
                                                                .build())
                                                .getEventsCount()
                                        > 0);
                if (!overtaken
                        || Duration.ofNanos(System.nanoTime() - startNanos)
                                        .compareTo(client.retries().giveUpAfter())
                                > 0) {
                    throw e;
                }
                Backoff.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(mostPauseMs)));
            }
        }
    }

    private ReadEventsResponse after(ReadEventsResponse page, ReadEventsRequest.Builder request) {
        ReadEventsResponse next = client.read(
                Query.READ_EVENTS,
                (request.getNewestFirst()
                                ? request.setBeforeSeq(page.getNextBeforeSeq())
                                : request.setAfterSeq(page.getSeq()))
                        .build());
        if (!next.getEpoch().equals(page.getEpoch())) {
            throw new TidelineException(ErrorCode.ABORTED, "the tenant's log was replaced during the read");
        }
        return next;
    }
}
