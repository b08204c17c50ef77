package dev.tideline.client;

import dev.tideline.v1.NewEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Publishes events in the order given, each once. One batch is in flight, and what arrives meanwhile forms the next.
 *
 * <p>An event that the server refuses fails alone. Any other failure stops the publisher, because later events could
 * overtake a batch whose outcome is unknown.
 */
public final class Publisher implements AutoCloseable {
    private static final long MAX_UNSETTLED_BYTES = 16 << 20;
    private static final int BYTES_OF_BOOKKEEPING = 256;

    private record Pending(NewEvent event, CompletableFuture<Long> seq) {
        long weight() {
            return (long) event.getSerializedSize() + BYTES_OF_BOOKKEEPING;
        }
    }

    private final TidelineClient client;
    private final Deque<Pending> queue = new ArrayDeque<>();
    private long acceptedBytes;
    private long settledBytes;
    private boolean sending;
    private boolean closed;
    private @Nullable RuntimeException unreported;
    private @Nullable RuntimeException stoppedBy;

    public Publisher(TidelineClient client) {
        this.client = client;
    }

    /**
     * Queues an event, and blocks while 16 MiB are waiting.
     *
     * @return its seq, once it is durable. Callbacks run on the publisher's thread, and must not block or flush.
     */
    public synchronized CompletableFuture<Long> publish(NewEvent event) {
        while (acceptedBytes - settledBytes > MAX_UNSETTLED_BYTES) {
            awaitChange();
        }
        if (closed) {
            throw new IllegalStateException("The publisher is closed");
        }
        if (stoppedBy != null) {
            throw stoppedBy;
        }
        if (!EventBatch.fitsAlone(event)) {
            throw new TidelineException(ErrorCode.RESOURCE_EXHAUSTED, "the event is larger than 4 MiB");
        }
        Pending pending = new Pending(event, new CompletableFuture<>());
        queue.add(pending);
        acceptedBytes += pending.weight();
        if (!sending) {
            sending = true;
            new Thread(this::drain, "tideline-publisher").start();
        }
        return pending.seq();
    }

    /** Waits for every event given so far, and throws the first failure since the last flush. */
    public synchronized void flush() {
        long target = acceptedBytes;
        while (settledBytes < target) {
            awaitChange();
        }
        RuntimeException failure = unreported;
        unreported = null;
        if (failure != null) {
            throw failure;
        }
    }

    /** Flushes, and takes no more events. */
    @Override
    public synchronized void close() {
        closed = true;
        flush();
    }

    private void drain() {
        for (List<Pending> batch = take(); !batch.isEmpty(); batch = take()) {
            try {
                send(new ArrayList<>(batch));
            } catch (RuntimeException e) {
                batch.addAll(stop(e));
                batch.forEach(pending -> pending.seq().completeExceptionally(e));
            }
            settle(batch);
        }
    }

    private void send(List<Pending> batch) {
        while (!batch.isEmpty()) {
            EventBatch events = new EventBatch();
            batch.forEach(pending -> events.offer(pending.event()));
            try {
                long seq = client.operate(events.request()).getFirstSeq();
                for (Pending pending : batch) {
                    pending.seq().complete(seq++);
                }
                return;
            } catch (TidelineException refusal) {
                EventBatch.Fault fault = EventBatch.Fault.of(refusal.reason()).orElseThrow(() -> refusal);
                TidelineException own = new TidelineException(refusal.code(), fault.reason());
                report(own);
                batch.remove(fault.index()).seq().completeExceptionally(own);
            }
        }
    }

    private synchronized List<Pending> take() {
        List<Pending> batch = new ArrayList<>();
        EventBatch room = new EventBatch();
        while (!queue.isEmpty() && room.offer(queue.element().event())) {
            batch.add(queue.remove());
        }
        sending = !batch.isEmpty();
        return batch;
    }

    private synchronized List<Pending> stop(RuntimeException cause) {
        stoppedBy = cause;
        unreported = cause;
        List<Pending> abandoned = List.copyOf(queue);
        queue.clear();
        return abandoned;
    }

    private synchronized void report(RuntimeException failure) {
        if (unreported == null) {
            unreported = failure;
        }
    }

    private synchronized void settle(List<Pending> batch) {
        settledBytes += batch.stream().mapToLong(Pending::weight).sum();
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller loops on its own condition.
    private synchronized void awaitChange() {
        try {
            wait();
        } catch (InterruptedException e) {
            throw TidelineException.interrupted();
        }
    }
}
