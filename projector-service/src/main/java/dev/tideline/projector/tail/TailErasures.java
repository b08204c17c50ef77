package dev.tideline.projector.tail;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.ErasureReach;
import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.wire.Wire;
import dev.tideline.projector.rows.TailChunkRow;
import dev.tideline.projector.rows.TailErasureRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.v1.Envelope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Carries out erasure orders on the tails. What a batch has no budget for is filed for the sweeper, and until that is
 * done the tenant's tail is not read.
 */
public final class TailErasures {
    /** By tenant, and then by the seq of the last order. */
    private static final Table<TailErasureRow> PENDING = Table.uncached('X', TailErasureRow.getDefaultInstance());

    private static final int ORDER_BYTES_A_PASS = 1024 * 1024;

    /** Tenants take turns. */
    private Key nextTenant = Key.ROOT;

    public static boolean arePending(TenantState state) {
        return pendingOf(state).first(Key.ROOT) != null;
    }

    /** Takes the orders among one batch's events of a tenant, which are in its tail already. */
    public static void carryOut(Overlay overlay, Budget budget, List<SavedEvent> events) {
        List<Envelope> orders = events.stream()
                .map(SavedEvent::origin)
                .filter(Envelope::hasErasure)
                .map(Erasures::orderOf)
                .toList();
        if (!orders.isEmpty()) {
            Envelope last = orders.get(orders.size() - 1);
            Snapshot snapshot = new Snapshot(overlay, budget);
            TenantState state = TenantState.of(snapshot, last.getTenant(), last.getEpoch());
            long next = pass(new Edit(overlay, state), orders, 0);
            if (next < last.getSeq()) {
                overlay.put(
                        pendingOf(state).at(last.getSeq()),
                        TailErasureRow.newBuilder()
                                .addAllOrders(orders)
                                .setNextSeq(next)
                                .build());
            }
        }
    }

    /** One pass serves a tenant's oldest rows together. Those that are ahead wait for the others to reach them. */
    public void sweep(Overlay overlay, Budget budget) {
        Slot<TailErasureRow> all = Snapshot.uncharged(overlay).in(PENDING);
        Map.Entry<Key, TailErasureRow> first = all.first(nextTenant);
        if (first == null && !nextTenant.equals(Key.ROOT)) {
            nextTenant = Key.ROOT;
            first = all.first(nextTenant);
        }
        if (first == null) {
            return;
        }
        Envelope any = first.getValue().getOrders(0);
        TenantState state = TenantState.of(new Snapshot(overlay, budget), any.getTenant(), any.getEpoch());
        Slot<TailErasureRow> own = all.moved(pendingOf(state).key());
        nextTenant = own.key().end();
        Map<Key, TailErasureRow> rows = new LinkedHashMap<>();
        own.scan(Key.ROOT, (key, row) -> {
            rows.put(key, row);
            return all.snapshot().budget().usedBytes() < ORDER_BYTES_A_PASS;
        });
        long next = Tenants.isGone(all.snapshot(), any.getTenant(), any.getEpoch())
                ? Long.MAX_VALUE
                : pass(
                        new Edit(overlay, state),
                        rows.values().stream()
                                .flatMap(row -> row.getOrdersList().stream())
                                .toList(),
                        rows.values().stream()
                                .mapToLong(TailErasureRow::getNextSeq)
                                .min()
                                .orElseThrow());
        rows.forEach((key, row) -> {
            if (next >= key.lastNumber()) {
                overlay.delete(all.moved(key));
            } else if (next > row.getNextSeq()) {
                overlay.put(all.moved(key), row.toBuilder().setNextSeq(next).build());
            }
        });
    }

    /** Strips the chunks that the orders reach, from a seq on, and returns the seq at which the budget ran out. */
    private static long pass(Edit edit, List<Envelope> orders, long fromSeq) {
        ErasureReach reach = new ErasureReach();
        orders.forEach(reach::add);
        Slot<TailChunkRow> chunks = Tail.chunks(edit.state());
        Budget budget = edit.state().budget();
        boolean spent = budget.isSpent();
        long seq = reach.nextCandidate(Math.max(fromSeq, Tail.firstSeq(edit.state())));
        for (; seq != ErasureReach.NONE && !spent; spent = budget.isSpent()) {
            Map.Entry<Key, TailChunkRow> chunk =
                    requireNonNull(chunks.first(chunks.at(seq).key()));
            long lastSeq = chunk.getKey().lastNumber();
            List<ByteString> events = TailChunks.unpack(chunk.getValue());
            budget.charge(events.stream().mapToLong(ByteString::size).sum());
            boolean changed = false;
            for (; seq <= lastSeq; seq = reach.nextCandidate(seq + 1)) {
                int index = (int) (seq - lastSeq + events.size() - 1);
                Envelope event = Wire.decode(Envelope.parser(), events.get(index));
                budget.charge(Budget.EVENT / 4);
                if (reach.strips(event)) {
                    events.set(index, Erasures.strip(event).toByteString());
                    changed = true;
                }
            }
            if (changed) {
                edit.put(
                        chunks.moved(chunk.getKey()),
                        TailChunkRow.newBuilder()
                                .addAllRests(events)
                                .addAllTexts(chunk.getValue().getTextsList())
                                .build());
            }
        }
        return seq;
    }

    private static Slot<TailErasureRow> pendingOf(TenantState state) {
        Slot<TailErasureRow> all = state.snapshot().in(PENDING);
        return all.moved(all.key().plus(state.space().bytes()));
    }
}
