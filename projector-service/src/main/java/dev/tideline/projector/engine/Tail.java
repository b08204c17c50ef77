package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import dev.tideline.internal.TailChunk;
import dev.tideline.projector.rows.TailRow;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.Erasures;
import dev.tideline.runtime.event.Wire;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A tenant's newest events, without their bulk. They are state, so they outlive the topic's retention. */
final class Tail {
    /** Keyed by each chunk's last seq. A row an event would cost more than the event itself. */
    private static final Table<TailChunk> CHUNKS = Table.uncached('t', TailChunk.getDefaultInstance());

    private static final Table<TailRow> TRIMMED = Table.cached('T', TailRow.getDefaultInstance());
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int ANSWER_BYTES = 2 * 1024 * 1024;

    private Tail() {}

    /** Adds one batch's events of a tenant, carries out their erasures, and lets go of the oldest. */
    static void extend(Edit edit, List<SavedEvent> events, int keepEvents) {
        TailChunk.Builder chunk = TailChunk.newBuilder();
        int bytes = 0;
        long head = events.get(events.size() - 1).envelope().getSeq();
        for (SavedEvent event : events) {
            ByteString kept = event.withoutBulk();
            chunk.addEvents(kept);
            bytes += kept.size();
            if (bytes >= CHUNK_BYTES || event.envelope().getSeq() == head) {
                edit.put(edit.state().in(CHUNKS).at(event.envelope().getSeq()), chunk.build());
                chunk.clear();
                bytes = 0;
            }
        }
        events.stream()
                .map(SavedEvent::envelope)
                .filter(Envelope::hasErasure)
                .forEach(event -> erase(edit, event.getErasure()));
        trim(edit, head, keepEvents);
    }

    /** Some of the events after a seq, or after the oldest kept; none when there are no more. */
    static TailChunk after(TenantState state, long seq) {
        TailChunk.Builder answer = TailChunk.newBuilder();
        Slot<TailChunk> chunks = state.in(CHUNKS);
        AtomicInteger bytes = new AtomicInteger();
        chunks.scan(chunks.at(Math.max(seq, trimmedThrough(state)) + 1).key(), (key, chunk) -> {
            answer.addAllEvents(chunk.getEventsList());
            return bytes.addAndGet(chunk.getSerializedSize()) < ANSWER_BYTES;
        });
        return answer.build();
    }

    private static void erase(Edit edit, Erasure order) {
        Slot<TailChunk> chunks = edit.state().in(CHUNKS);
        long trimmedThrough = trimmedThrough(edit.state());
        // A record's or a member's scope adds only payloads, which the tail never holds.
        boolean wide = order.hasChannelId() || order.hasBrandId() || order.hasWorkspaceId();
        Map<Key, TailChunk> reached =
                wide ? chunks.rows(chunks.at(trimmedThrough + 1).key(), Integer.MAX_VALUE) : new HashMap<>();
        Set<Long> seqs = Set.copyOf(order.getSeqsList());
        seqs.stream()
                .filter(seq -> seq > trimmedThrough)
                .forEach(seq -> reached.putAll(chunks.rows(chunks.at(seq).key(), 1)));
        Optional<String> subject = Erasures.subject(order);
        reached.forEach((key, chunk) -> {
            TailChunk.Builder erased = chunk.toBuilder();
            for (int index = 0; index < chunk.getEventsCount(); index++) {
                if (wide || seqs.contains(key.lastNumber() - (chunk.getEventsCount() - 1 - index))) {
                    Envelope event = Wire.decode(Envelope.parser(), chunk.getEvents(index));
                    if (!wide || Erasures.subjectsOf(event).contains(subject.orElseThrow())) {
                        erased.setEvents(index, Erasures.strip(event).toByteString());
                    }
                }
            }
            if (!erased.build().equals(chunk)) {
                edit.put(chunks.moved(key), erased.build());
            }
        });
    }

    /** Waits for an eighth more than must be kept, so that most batches need no scan. */
    private static void trim(Edit edit, long head, int keepEvents) {
        long trimmedThrough = trimmedThrough(edit.state());
        if (head - trimmedThrough <= keepEvents + keepEvents / 8) {
            return;
        }
        Slot<TailChunk> chunks = edit.state().in(CHUNKS);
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
