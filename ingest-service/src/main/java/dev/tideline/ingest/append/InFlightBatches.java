package dev.tideline.ingest.append;

import dev.tideline.internal.ReplyBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** One partition's batches that await their replies, oldest first. An empty one is a probe. Not thread-safe. */
final class InFlightBatches {
    private final Deque<Batch> batches = new ArrayDeque<>();

    /** Those that a reply answers, in its order, and those whose answers it shows to be lost. {@code leader} came first in its batch. */
    record Match(List<PendingOperation> answered, List<PendingOperation> lost, String leader) {}

    private static final class Batch {
        final String key;
        final List<PendingOperation> operations;
        final long sentNanos;
        int answered;

        Batch(String key, List<PendingOperation> operations, long sentNanos) {
            this.key = key;
            this.operations = operations;
            this.sentNanos = sentNanos;
        }

        /** Those before an index that have had no answer, and now count as having had one. */
        List<PendingOperation> takeUntil(int index) {
            List<PendingOperation> taken = operations.subList(answered, Math.max(answered, index));
            answered += taken.size();
            return taken;
        }

        List<PendingOperation> takeRest() {
            return takeUntil(operations.size());
        }
    }

    void add(String key, List<PendingOperation> operations, long nowNanos) {
        batches.add(new Batch(key, operations, nowNanos));
    }

    /** Probes do not count, as their own replies may be lost. */
    int batchCount() {
        int count = 0;
        for (Batch batch : batches) {
            count += batch.operations.isEmpty() ? 0 : 1;
        }
        return count;
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    boolean hasBatchSentBefore(long nanos) {
        return batches.stream().anyMatch(batch -> !batch.operations.isEmpty() && batch.sentNanos - nanos < 0);
    }

    boolean hasAnySentSince(long nanos) {
        return !batches.isEmpty() && batches.getLast().sentNanos - nanos >= 0;
    }

    /** Replies come in order, so whatever is unanswered ahead of one has lost its own. */
    Match match(String key, ReplyBatch replies) {
        if (batches.stream().noneMatch(batch -> batch.key.equals(key))) {
            return new Match(List.of(), List.of(), "");
        }
        List<PendingOperation> lost = new ArrayList<>();
        while (!batches.element().key.equals(key)) {
            lost.addAll(batches.remove().takeRest());
        }
        Batch batch = replies.getLast() ? batches.remove() : batches.element();
        lost.addAll(batch.takeUntil(replies.getFirstIndex()));
        return new Match(
                batch.takeUntil(replies.getFirstIndex() + replies.getRepliesCount()),
                lost,
                batch.operations.isEmpty() ? "" : batch.operations.get(0).tenant());
    }

    /** Gives up on the batches with these keys, and returns what they leave unanswered. */
    List<PendingOperation> abandon(Predicate<String> keys) {
        List<PendingOperation> unanswered = new ArrayList<>();
        batches.stream().filter(batch -> keys.test(batch.key)).forEach(batch -> unanswered.addAll(batch.takeRest()));
        batches.removeIf(batch -> keys.test(batch.key));
        return unanswered;
    }
}
