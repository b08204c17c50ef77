package dev.tideline.ingest.append;

import dev.tideline.internal.ReplyBatch;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * Keeps a batch in flight on one partition. What arrives meanwhile makes up the next, so batches grow with the load and
 * no timer is waited for. A second goes out only when it is full. While a quiet tenant shares the partition with a flood,
 * batches are small and go one at a time, because the quiet one waits for all that is ahead of it.
 */
final class PartitionAppender {
    private static final int BATCH_WEIGHT = 1024 * 1024;
    private static final int CONSIDERATE_WEIGHT = BATCH_WEIGHT / 4;
    private static final int QUIET_WEIGHT = 16 * 1024;
    private static final long CONSIDERATE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final int MAX_IN_FLIGHT = 2;

    private final FairQueue queue;
    private final BiConsumer<String, List<Waiting>> sender;
    private final String name = UUID.randomUUID() + "/";
    private final Map<String, Flight> inFlight = new HashMap<>();
    private final long timeoutNanos;
    private long batches;
    private long considerateUntilNanos = System.nanoTime();

    private record Flight(List<Waiting> operations, long sentNanos) {}

    /** {@code sender} must not block. */
    PartitionAppender(FairQueue queue, Duration timeout, BiConsumer<String, List<Waiting>> sender) {
        this.queue = queue;
        this.sender = sender;
        timeoutNanos = timeout.toNanos();
    }

    static Refusal outcomeUnknown(String cause) {
        return Code.UNAVAILABLE.because(
                cause + ", so the operation may or may not be applied: retry it with the same Idempotency-Key");
    }

    synchronized boolean offer(Waiting waiting) {
        boolean taken = queue.offer(waiting);
        sendReady();
        return taken;
    }

    synchronized long queuedWeight() {
        return queue.weight();
    }

    /** Replies to other ingests' batches, and to those given up on, are ignored. */
    void onReplies(String key, byte[] value) {
        if (!key.startsWith(name)) {
            return;
        }
        ReplyBatch replies = Wire.decode(ReplyBatch.parser(), value);
        List<Waiting> operations = operationsOf(key, replies.getLast());
        for (int index = 0; index < replies.getRepliesCount() && !operations.isEmpty(); index++) {
            operations.get(replies.getFirstIndex() + index).caller().success(replies.getReplies(index));
        }
    }

    void fail(String key, Refusal refusal) {
        operationsOf(key, true).forEach(waiting -> waiting.caller().error(refusal));
    }

    /** Gives up on batches that have had no reply in time. What waits behind them would fare no better. */
    void expire(long nowNanos) {
        List<Waiting> abandoned = new ArrayList<>();
        synchronized (this) {
            if (inFlight.values().stream().anyMatch(flight -> nowNanos - flight.sentNanos() > timeoutNanos)) {
                abandoned = drain();
            }
        }
        abandoned.forEach(waiting -> waiting.caller().error(outcomeUnknown("the projector did not answer in time")));
    }

    synchronized List<Waiting> drain() {
        List<Waiting> all = queue.take(Integer.MAX_VALUE);
        inFlight.values().forEach(flight -> all.addAll(flight.operations()));
        inFlight.clear();
        return all;
    }

    private synchronized List<Waiting> operationsOf(String key, boolean landed) {
        Flight flight = landed ? inFlight.remove(key) : inFlight.get(key);
        sendReady();
        return flight == null ? List.of() : flight.operations();
    }

    private void sendReady() {
        while (queue.weight() > 0
                && (inFlight.isEmpty() || (inFlight.size() < MAX_IN_FLIGHT && queue.weight() >= BATCH_WEIGHT))) {
            long nowNanos = System.nanoTime();
            if (inFlight.isEmpty() || nowNanos - considerateUntilNanos >= 0) {
                noteQuietTenant(nowNanos);
            }
            boolean considerate = nowNanos - considerateUntilNanos < 0;
            if (considerate && !inFlight.isEmpty()) {
                return;
            }
            String key = name + batches++;
            List<Waiting> operations = queue.take(considerate ? CONSIDERATE_WEIGHT : BATCH_WEIGHT);
            inFlight.put(key, new Flight(operations, nowNanos));
            sender.accept(key, operations);
        }
    }

    private void noteQuietTenant(long nowNanos) {
        LongSummaryStatistics lanes = queue.laneWeights();
        if (lanes.getMax() > CONSIDERATE_WEIGHT && lanes.getMin() < QUIET_WEIGHT) {
            considerateUntilNanos = nowNanos + CONSIDERATE_NANOS;
        }
    }
}
