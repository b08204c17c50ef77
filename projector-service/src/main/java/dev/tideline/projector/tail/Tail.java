package dev.tideline.projector.tail;

import com.google.protobuf.ByteString;
import dev.tideline.internal.TailChunk;
import dev.tideline.projector.rows.TailChunkRow;
import dev.tideline.projector.rows.TailRow;
import dev.tideline.projector.rows.TextReference;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.v1.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A tenant's newest events, without their bulk. They are state, so they outlive the topic's retention. */
public final class Tail {
    /** Keyed by each chunk's last seq. A row an event would cost more than the event itself. */
    private static final Table<TailChunkRow> CHUNKS = Table.uncached('t', TailChunkRow.getDefaultInstance());

    private static final Table<TailRow> TRIMMED = Table.cached('T', TailRow.getDefaultInstance());
    private static final int CHUNK_BYTES = 128 * 1024;
    private static final int ANSWER_BYTES = 2 * 1024 * 1024;

    private final Overlay overlay;
    private final TenantState state;

    /** The tail of the event's tenant. What is added to it has been charged as events. */
    public Tail(Overlay overlay, Envelope event) {
        this.overlay = overlay;
        state = TenantState.of(Snapshot.uncharged(overlay), event.getTenant(), event.getEpoch());
    }

    public static Slot<TailChunkRow> chunks(TenantState state) {
        return state.in(CHUNKS);
    }

    static long firstSeq(TenantState state) {
        return state.in(TRIMMED).orEmpty().getTrimmedThroughSeq() + 1;
    }

    /** Some of the events after a seq, or after the oldest kept; none when there are no more. */
    public static TailChunk after(TenantState state, long seq) {
        TailChunk.Builder answer = TailChunk.newBuilder();
        Slot<TailChunkRow> chunks = chunks(state);
        AtomicInteger bytes = new AtomicInteger();
        chunks.scan(chunks.at(Math.max(seq + 1, firstSeq(state))).key(), (key, chunk) -> {
            List<ByteString> events = TailChunks.unpack(chunk);
            long first = key.lastNumber() - events.size() + 1;
            for (long at = Math.max(first, seq + 1); at <= key.lastNumber() && bytes.get() < ANSWER_BYTES; at++) {
                ByteString event = TailTexts.restore(state, chunk, at, events.get((int) (at - first)));
                answer.addEvents(event);
                bytes.addAndGet(event.size());
            }
            return bytes.get() < ANSWER_BYTES;
        });
        return answer.build();
    }

    /** Adds one batch's events, and returns the work that this was. */
    public long extend(List<SavedEvent> events) {
        Edit edit = new Edit(overlay, state);
        List<ByteString> chunk = new ArrayList<>();
        List<TextReference> texts = new ArrayList<>();
        int bytes = 0;
        long head = events.get(events.size() - 1).seq();
        for (SavedEvent event : events) {
            ByteString kept = TailTexts.setApart(edit, event, texts);
            chunk.add(kept);
            bytes += kept.size();
            if (bytes >= CHUNK_BYTES || event.seq() == head) {
                edit.put(
                        chunks(state).at(event.seq()),
                        TailChunkRow.newBuilder()
                                .addAllRests(chunk)
                                .addAllTexts(texts)
                                .build());
                chunk.clear();
                texts.clear();
                bytes = 0;
            }
        }
        return state.budget().usedBytes();
    }

    /**
     * Lets go of the oldest events, as far as the batch's budget allows, and else at twice the pace at which they come.
     * It waits for an eighth more than must be kept, so that most batches need no scan.
     */
    public void trim(Budget shared, long addedBytes, long head, int keepEvents) {
        long first = firstSeq(state);
        if (head - first < keepEvents + keepEvents / 8) {
            return;
        }
        Edit edit = new Edit(overlay, state);
        Slot<TailChunkRow> chunks = chunks(state);
        Budget own = Budget.slice(2 * addedBytes);
        NavigableMap<Key, List<TextReference>> old = new TreeMap<>();
        chunks.scan(chunks.at(first).key(), (key, chunk) -> {
            if (key.lastNumber() > head - keepEvents) {
                return false;
            }
            old.put(key, chunk.getTextsList());
            (own.isSpent() ? shared : own)
                    .charge((long) Budget.EVENT * (1 + chunk.getTextsCount()) + chunk.getSerializedSize());
            return !own.isSpent() || !shared.isSpent();
        });
        old.forEach((key, texts) -> {
            edit.delete(chunks.moved(key));
            texts.forEach(text -> TailTexts.release(edit, text));
        });
        if (!old.isEmpty()) {
            edit.put(
                    state.in(TRIMMED),
                    TailRow.newBuilder()
                            .setTrimmedThroughSeq(old.lastKey().lastNumber())
                            .build());
        }
    }
}
