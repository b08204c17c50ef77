package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import dev.tideline.internal.TailChunk;
import dev.tideline.projector.rows.TailChunkRow;
import dev.tideline.projector.rows.TailRow;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.ErasureReach;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.Erasures;
import dev.tideline.runtime.wire.Wire;
import dev.tideline.v1.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A tenant's newest events, without their bulk. They are state, so they outlive the topic's retention. */
final class Tail {
    /** Keyed by each chunk's last seq. A row an event would cost more than the event itself. */
    private static final Table<TailChunkRow> CHUNKS = Table.uncached('t', TailChunkRow.getDefaultInstance());

    private static final Table<TailRow> TRIMMED = Table.cached('T', TailRow.getDefaultInstance());
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final int ANSWER_BYTES = 2 * 1024 * 1024;

    private Tail() {}

    /** Adds one batch's events of a tenant, carries out their erasures, and lets go of the oldest. */
    static void extend(Edit edit, List<SavedEvent> events, int keepEvents) {
        List<ByteString> chunk = new ArrayList<>();
        List<Envelope> orders = new ArrayList<>();
        int bytes = 0;
        long head = events.get(events.size() - 1).seq();
        for (SavedEvent event : events) {
            chunk.add(event.withoutBulk());
            bytes += event.bulkOffset();
            if (bytes >= CHUNK_BYTES || event.seq() == head) {
                edit.put(edit.state().in(CHUNKS).at(event.seq()), TailChunks.pack(chunk));
                chunk.clear();
                bytes = 0;
            }
            if (event.origin().hasErasure()) {
                orders.add(event.origin());
            }
        }
        if (!orders.isEmpty()) {
            erase(edit, orders);
        }
        trim(edit, head, keepEvents);
    }

    /** Some of the events after a seq, or after the oldest kept; none when there are no more. */
    static TailChunk after(TenantState state, long seq) {
        TailChunk.Builder answer = TailChunk.newBuilder();
        Slot<TailChunkRow> chunks = state.in(CHUNKS);
        AtomicInteger bytes = new AtomicInteger();
        chunks.scan(chunks.at(Math.max(seq, trimmedThrough(state)) + 1).key(), (key, chunk) -> {
            List<ByteString> events = TailChunks.unpack(chunk);
            answer.addAllEvents(events);
            return bytes.addAndGet(events.stream().mapToInt(ByteString::size).sum()) < ANSWER_BYTES;
        });
        return answer.build();
    }

    /** One pass serves all of a batch's orders. */
    private static void erase(Edit edit, List<Envelope> orders) {
        ErasureReach reach = new ErasureReach();
        orders.forEach(reach::add);
        Slot<TailChunkRow> chunks = edit.state().in(CHUNKS);
        long trimmedThrough = trimmedThrough(edit.state());
        // A record's or a member's scope adds only payloads, which the tail never holds.
        boolean wide = orders.stream()
                .map(Envelope::getErasure)
                .anyMatch(order -> order.hasChannelId() || order.hasBrandId() || order.hasWorkspaceId());
        NavigableMap<Key, TailChunkRow> reached = new TreeMap<>();
        if (wide) {
            reached.putAll(chunks.rows(chunks.at(trimmedThrough + 1).key(), Integer.MAX_VALUE));
        }
        reach.seqs().stream()
                .filter(seq -> !wide && seq > trimmedThrough)
                .sorted()
                .map(seq -> chunks.at(seq).key())
                .forEach(key -> reached.putAll(reached.ceilingKey(key) == null ? chunks.rows(key, 1) : Map.of()));
        reached.forEach((key, chunk) -> {
            List<ByteString> events = TailChunks.unpack(chunk);
            boolean changed = false;
            for (int index = 0; index < events.size(); index++) {
                if (wide || reach.seqs().contains(key.lastNumber() - (events.size() - 1 - index))) {
                    Envelope event = Wire.decode(Envelope.parser(), events.get(index));
                    Envelope left = reach.includes(event) ? Erasures.strip(event) : event;
                    if (!left.equals(event)) {
                        events.set(index, left.toByteString());
                        changed = true;
                    }
                }
            }
            if (changed) {
                edit.put(chunks.moved(key), TailChunks.pack(events));
            }
        });
    }

    /** Waits for an eighth more than must be kept, so that most batches need no scan. */
    private static void trim(Edit edit, long head, int keepEvents) {
        long trimmedThrough = trimmedThrough(edit.state());
        if (head - trimmedThrough <= keepEvents + keepEvents / 8) {
            return;
        }
        Slot<TailChunkRow> chunks = edit.state().in(CHUNKS);
        List<Key> old = new ArrayList<>();
        chunks.scan(
                chunks.at(trimmedThrough + 1).key(),
                (key, chunk) -> key.lastNumber() <= head - keepEvents && old.add(key));
        if (!old.isEmpty()) {
            old.forEach(key -> edit.delete(chunks.moved(key)));
            edit.put(
                    edit.state().in(TRIMMED),
                    TailRow.newBuilder()
                            .setTrimmedThroughSeq(old.get(old.size() - 1).lastNumber())
                            .build());
        }
    }

    private static long trimmedThrough(TenantState state) {
        return state.in(TRIMMED).orEmpty().getTrimmedThroughSeq();
    }
}
