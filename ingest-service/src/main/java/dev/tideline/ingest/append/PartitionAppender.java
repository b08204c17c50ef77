package dev.tideline.ingest.append;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.wire.Wire;
import dev.tideline.domain.wire.WireReader;
import dev.tideline.internal.Reply;
import dev.tideline.internal.ReplyBatch;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * Keeps a batch in flight on one partition. What arrives meanwhile makes up the next, so batches grow with the load and
 * no timer is waited for. A second goes out once it is worth a trip of its own, so that the projector is not idle between two. While a quiet tenant shares the partition with a flood,
 * batches are small and go one at a time, because the quiet one waits for all that is ahead of it. A
 * single operation can be large, so none goes beside one of those, and after it the quiet tenants get a batch to themselves.
 * That goes out even if it is empty, so that nobody waits for one large operation's commit and then for the next one too.
 *
 * <p>The projector's jobs move on only with a batch. So while it has any, an empty one goes out if there is no other.
 */
final class PartitionAppender {
    private static final int BATCH_WEIGHT = 2 * 1024 * 1024;
    private static final int LARGE_WEIGHT = BATCH_WEIGHT / 2;

    /** About twenty small operations, which take the projector as long as a batch takes to reach it. */
    private static final int SECOND_BATCH_WEIGHT = 16 * 1024;

    private static final int CONSIDERATE_WEIGHT = BATCH_WEIGHT / 8;
    private static final int QUIET_WEIGHT = 16 * 1024;
    private static final long CONSIDERATE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long OVERDUE_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MAX_IN_FLIGHT = 2;

    private final FairQueue queue;
    private final BiConsumer<String, List<PendingOperation>> sender;
    private final String name = UUID.randomUUID() + "/";
    private final InFlightBatches inFlight = new InFlightBatches();
    private final long timeoutNanos;
    private long batches;
    private boolean lastWasLarge;
    private boolean yieldingAfterLarge;

    /** Unknown at first, as a job may have been left by a crash. */
    private boolean jobsPending = true;

    private long repliedAtNanos = System.nanoTime();
    private long considerateUntilNanos = System.nanoTime();

    /** {@code sender} must not block. */
    PartitionAppender(FairQueue queue, Duration timeout, BiConsumer<String, List<PendingOperation>> sender) {
        this.queue = queue;
        this.sender = sender;
        timeoutNanos = timeout.toNanos();
    }

    synchronized boolean offer(PendingOperation waiting) {
        boolean taken = queue.offer(waiting);
        sendReady();
        return taken;
    }

    synchronized long queuedWeight() {
        return queue.weight();
    }

    /** Of the replies to other ingests' batches, and to those given up on, only the jobs_pending flag counts. */
    void onReplies(String key, byte[] value) {
        if (!key.startsWith(name)) {
            noteJobs(value);
            return;
        }
        ReplyBatch replies = Wire.decode(ReplyBatch.parser(), value);
        InFlightBatches.Match match;
        synchronized (this) {
            match = inFlight.match(key, replies);
            for (int index = match.answered().size() - 1; index >= 0; index--) {
                Reply reply = replies.getReplies(index);
                if (!isFinal(reply)) {
                    PendingOperation waiting = match.answered().get(index);
                    queue.putBack(
                            reply.hasRunningJob() ? waiting.awaiting(reply.getRunningJob()) : waiting,
                            waiting.tenant().equals(match.leader()));
                }
            }
            sendReady();
            if (replies.getLast()) {
                noteJobs(replies.getJobsPending());
                if (jobsPending && inFlight.isEmpty()) {
                    send(List.of(), System.nanoTime());
                }
            }
        }
        refuse(match.lost(), "the projector's answer was lost");
        for (int index = 0; index < match.answered().size(); index++) {
            if (isFinal(replies.getReplies(index))) {
                match.answered().get(index).caller().success(replies.getReplies(index));
            }
        }
    }

    void fail(String key, String cause) {
        List<PendingOperation> failed;
        synchronized (this) {
            failed = inFlight.abandon(key::equals);
            sendReady();
        }
        refuse(failed, cause);
    }

    /**
     * Follows an overdue batch with an empty one, whose reply shows whether the other's was lost, as when a projector dies just after it has committed. In the end it gives up, also on what waits, which would fare no better.
     */
    void checkOverdue(long nowNanos) {
        List<PendingOperation> abandoned = List.of();
        synchronized (this) {
            if (inFlight.hasBatchSentBefore(nowNanos - timeoutNanos)) {
                abandoned = drain();
            } else if (inFlight.batchCount() > 0 && !inFlight.hasAnySentSince(nowNanos - OVERDUE_NANOS)) {
                send(List.of(), nowNanos);
            } else if (yieldingAfterLarge && !inFlight.hasAnySentSince(nowNanos - OVERDUE_NANOS)) {
                yieldingAfterLarge = false;
                sendReady();
            } else if (inFlight.batchCount() == 0 && jobsPending && nowNanos - repliedAtNanos > OVERDUE_NANOS) {
                // Whoever kept the jobs moving has gone. Only probes are in flight, and one is enough.
                inFlight.abandon(key -> true);
                send(List.of(), nowNanos);
            }
        }
        refuse(abandoned, "the projector did not answer in time");
    }

    void abandonAll(String cause) {
        refuse(drain(), cause);
    }

    private static boolean isFinal(Reply reply) {
        return !reply.getDeferred() && !reply.hasRunningJob();
    }

    /** Skips the replies themselves, as every ingest reads those of all. */
    private void noteJobs(byte[] replies) {
        WireReader fields = new WireReader(replies, 0, replies.length);
        for (int field = fields.next(); field != 0; field = fields.next()) {
            if (field == ReplyBatch.LAST_FIELD_NUMBER) {
                noteJobs(fields.next() == ReplyBatch.JOBS_PENDING_FIELD_NUMBER);
            }
        }
    }

    private synchronized void noteJobs(boolean pending) {
        jobsPending = pending;
        repliedAtNanos = System.nanoTime();
    }

    private synchronized List<PendingOperation> drain() {
        List<PendingOperation> all = queue.take(Integer.MAX_VALUE);
        all.addAll(inFlight.abandon(key -> true));
        return all;
    }

    private static void refuse(List<PendingOperation> operations, String cause) {
        operations.forEach(waiting -> waiting.caller()
                .error(Code.UNAVAILABLE.because(cause
                        + ", so the operation may or may not be applied: retry it with the same Idempotency-Key")));
    }

    private void send(List<PendingOperation> operations, long nowNanos) {
        String key = name + batches++;
        inFlight.add(key, operations, nowNanos);
        sender.accept(key, operations);
    }

    private void sendReady() {
        yieldingAfterLarge &= !inFlight.isEmpty();
        while (queue.weight() > 0
                && !yieldingAfterLarge
                && (inFlight.batchCount() == 0
                        || (inFlight.batchCount() < MAX_IN_FLIGHT && queue.weight() >= SECOND_BATCH_WEIGHT))) {
            long nowNanos = System.nanoTime();
            boolean second = inFlight.batchCount() > 0;
            if (!second || nowNanos - considerateUntilNanos >= 0) {
                noteQuietTenant(nowNanos);
            }
            boolean considerate = nowNanos - considerateUntilNanos < 0;
            if (second && (considerate || lastWasLarge)) {
                return;
            }
            List<PendingOperation> batch = lastWasLarge
                    ? queue.takeLight(QUIET_WEIGHT, CONSIDERATE_WEIGHT)
                    : queue.take(considerate ? CONSIDERATE_WEIGHT : BATCH_WEIGHT);
            yieldingAfterLarge = lastWasLarge && queue.weight() > 0;
            lastWasLarge = batch.stream().anyMatch(waiting -> waiting.weight() >= LARGE_WEIGHT);
            send(batch, nowNanos);
        }
    }

    private void noteQuietTenant(long nowNanos) {
        LongSummaryStatistics lanes = queue.laneWeights();
        if (lanes.getMax() > CONSIDERATE_WEIGHT && lanes.getMin() < QUIET_WEIGHT) {
            considerateUntilNanos = nowNanos + CONSIDERATE_NANOS;
        }
    }
}
