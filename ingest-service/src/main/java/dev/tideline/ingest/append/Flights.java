package dev.tideline.ingest.append;

import dev.tideline.internal.ReplyBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** One partition's batches that await their replies, oldest first. An empty one is a probe. Not thread-safe. */
final class Flights {
    private final Deque<Flight> flights = new ArrayDeque<>();

    /** Those that a reply answers, in its order, and those whose answers it shows to be lost. {@code leader} came first in its batch. */
    record Landing(List<Waiting> answered, List<Waiting> lost, String leader) {}

    private static final class Flight {
        final String key;
        final List<Waiting> operations;
        final long sentNanos;
        int answered;

        Flight(String key, List<Waiting> operations, long sentNanos) {
            this.key = key;
            this.operations = operations;
            this.sentNanos = sentNanos;
        }

        /** Those before an index that have had no answer, and now count as having had one. */
        List<Waiting> takeUntil(int index) {
            List<Waiting> taken = operations.subList(answered, Math.max(answered, index));
            answered += taken.size();
            return taken;
        }

        List<Waiting> takeRest() {
            return takeUntil(operations.size());
        }
    }

    void add(String key, List<Waiting> operations, long nowNanos) {
        flights.add(new Flight(key, operations, nowNanos));
    }

    /** Probes do not count, as their own replies may be lost. */
    int batchCount() {
        int count = 0;
        for (Flight flight : flights) {
            count += flight.operations.isEmpty() ? 0 : 1;
        }
        return count;
    }

    boolean isEmpty() {
        return flights.isEmpty();
    }

    boolean hasBatchSentBefore(long nanos) {
        return flights.stream().anyMatch(flight -> !flight.operations.isEmpty() && flight.sentNanos - nanos < 0);
    }

    boolean hasAnySentSince(long nanos) {
        return !flights.isEmpty() && flights.getLast().sentNanos - nanos >= 0;
    }

    /** Replies come in order, so whatever is unanswered ahead of one has lost its own. */
    Landing land(String key, ReplyBatch replies) {
        if (flights.stream().noneMatch(flight -> flight.key.equals(key))) {
            return new Landing(List.of(), List.of(), "");
        }
        List<Waiting> lost = new ArrayList<>();
        while (!flights.element().key.equals(key)) {
            lost.addAll(flights.remove().takeRest());
        }
        Flight flight = replies.getLast() ? flights.remove() : flights.element();
        lost.addAll(flight.takeUntil(replies.getFirstIndex()));
        return new Landing(
                flight.takeUntil(replies.getFirstIndex() + replies.getRepliesCount()),
                lost,
                flight.operations.isEmpty() ? "" : flight.operations.get(0).tenant());
    }

    /** Gives up on the batches with these keys, and returns what they leave unanswered. */
    List<Waiting> abandon(Predicate<String> keys) {
        List<Waiting> unanswered = new ArrayList<>();
        flights.stream()
                .filter(flight -> keys.test(flight.key))
                .forEach(flight -> unanswered.addAll(flight.takeRest()));
        flights.removeIf(flight -> keys.test(flight.key));
        return unanswered;
    }
}
