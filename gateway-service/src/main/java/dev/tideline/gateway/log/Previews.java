package dev.tideline.gateway.log;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.wire.WireReader;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.internal.Preview;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.transport.capacity.Capacity;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;

/**
 * Adds events to the local log as soon as they are decided, ahead of their commit. A preview can only extend a tenant's log
 * in its present epoch. All else comes from the tailer, so a preview that is lost, late or repeated costs only time.
 */
public final class Previews implements AutoCloseable {
    /** For those that have yet to be tried, and again for those that wait for the tailer. */
    private static final long MAX_BYTES = Capacity.heapBytes() / 64;

    private static final int BYTES_A_WRITE = 1024 * 1024;

    /** By then the tailer has brought it, or it was a stalled projector's. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private static final Duration LOOK_EVERY = Duration.ofMillis(5);

    private final Map<Integer, Early> partitions = new HashMap<>();
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final AtomicLong arrivedBytes = new AtomicLong();
    private final Relay.Following following;
    private final Worker worker;

    @SuppressWarnings("ArrayRecordComponent") // Nothing changes or compares it.
    private record Arrival(int partition, byte[] preview) {}

    private record Waiting(List<EncodedEnvelope> events, int bytes, long sinceNanos) {}

    /** One partition's events that came before what they follow. */
    private static final class Early {
        final PartitionLog log;
        final Queue<Waiting> waiting = new ArrayDeque<>();
        long bytes;
        long triedAtOffset;

        Early(PartitionLog log) {
            this.log = log;
        }

        void add(List<EncodedEnvelope> events, int size, long sinceNanos) {
            List<EncodedEnvelope> left = log.extend(events);
            if (!left.isEmpty()) {
                waiting.add(new Waiting(left, size, sinceNanos));
                bytes += size;
            }
        }

        void retry(long mostBytes) {
            while (!waiting.isEmpty()
                    && (bytes > mostBytes
                            || System.nanoTime() - waiting.element().sinceNanos() > LONGEST_WAIT.toNanos())) {
                bytes -= waiting.remove().bytes();
            }
            if (triedAtOffset != log.nextOffset()) {
                triedAtOffset = log.nextOffset();
                for (int count = waiting.size(); count > 0; count--) {
                    Waiting next = waiting.remove();
                    bytes -= next.bytes();
                    add(next.events(), next.bytes(), next.sinceNanos());
                }
            }
        }
    }

    public Previews(LocalLog local, Relay relay) {
        local.partitions().forEach(log -> partitions.put(log.partition().partition(), new Early(log)));
        following = relay.follow(
                partitions.keySet().stream()
                        .map(number -> new TopicPartition(Topics.PREVIEWS, number))
                        .toList(),
                (partition, key, preview) -> offer(new Arrival(partition, preview)));
        worker = new Worker("tideline-previews", this::step, () -> {});
        worker.start();
    }

    @Override
    public void close() {
        following.close();
        worker.close();
    }

    private void offer(Arrival arrival) {
        if (arrivedBytes.get() < MAX_BYTES) {
            arrivedBytes.addAndGet(arrival.preview().length);
            arrivals.add(arrival);
        }
    }

    private Duration step() {
        boolean anyWaits = partitions.values().stream().anyMatch(early -> !early.waiting.isEmpty());
        Arrival next;
        try {
            next = anyWaits ? arrivals.poll(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS) : arrivals.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Duration.ZERO;
        }
        partitions.values().forEach(early -> early.retry(MAX_BYTES / partitions.size()));
        if (next != null) {
            addFrom(next);
        }
        return Duration.ZERO;
    }

    /** What has gathered for the partition goes in one write, and wakes each reader once. */
    private void addFrom(Arrival first) {
        List<EncodedEnvelope> events = new ArrayList<>();
        int bytes = read(first, events);
        for (Arrival next = arrivals.peek();
                next != null && next.partition() == first.partition() && bytes < BYTES_A_WRITE;
                next = arrivals.peek()) {
            bytes += read(arrivals.remove(), events);
        }
        requireNonNull(partitions.get(first.partition())).add(events, bytes, System.nanoTime());
    }

    private int read(Arrival arrival, List<EncodedEnvelope> events) {
        byte[] preview = arrival.preview();
        arrivedBytes.addAndGet(-preview.length);
        WireReader fields = new WireReader(preview, 0, preview.length);
        for (int field = fields.next(); field != 0; field = fields.next()) {
            if (field == Preview.EVENTS_FIELD_NUMBER) {
                events.add(new EncodedEnvelope(preview, fields.offset(), fields.length()));
            }
        }
        return preview.length;
    }
}
