package dev.tideline.projector.history;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.projector.rows.HistoryErasureRow;
import dev.tideline.projector.rows.Mark;
import dev.tideline.projector.rows.PostingRow;
import dev.tideline.projector.rows.TenantRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import dev.tideline.storage.Positions;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.StoredEvent;
import java.util.Map;
import java.util.stream.Stream;

/** Erasure of appended events. Readers apply an order to what they read, so it holds at once, and the sweeper rewrites the rows. */
public final class HistoryErasures {
    /** By term. */
    private static final Table<HistoryErasureRow> ORDERS = Table.uncached('L', HistoryErasureRow.getDefaultInstance());

    /** There while the tenant has orders, which spares other reads the search for them. */
    private static final Table<Mark> PENDING = Table.cached('M', Mark.getDefaultInstance());

    /** The partition's tenants that have orders. */
    private static final Table<TenantRow> QUEUE = Table.uncached('%', TenantRow.getDefaultInstance());

    /** Tenants take turns. */
    private Key nextTenant = Key.ROOT;

    /** Takes the order of an event, if it names a scope or an object. */
    public static void take(Edit edit, Envelope event) {
        Erasure order = event.getErasure();
        String term = order.hasObjectId()
                ? Terms.object(order.getObjectId())
                : Terms.scope(order.getWorkspaceId(), order.getBrandId(), order.getMemberId());
        if (term.equals(Terms.ALL)) {
            return;
        }
        // How far the sweeper has come differs from run to run, so none of this is charged but the event.
        TenantState state = edit.state().uncharged();
        Slot<HistoryErasureRow> slot = state.in(ORDERS).at(term);
        edit.put(slot, slot.orEmpty().toBuilder().setBeforeSeq(event.getSeq()).build());
        edit.put(state.in(PENDING), Mark.getDefaultInstance());
        edit.put(
                state.snapshot().in(QUEUE).at(event.getTenant()),
                TenantRow.newBuilder()
                        .setTenant(event.getTenant())
                        .setEpoch(event.getEpoch())
                        .build());
        edit.state().budget().charge(2L * Budget.EVENT);
    }

    static boolean arePending(TenantState state) {
        return state.in(PENDING).exists();
    }

    static boolean reach(TenantState state, StoredEvent event) {
        return Stream.concat(
                        Terms.scopes(event).stream(),
                        event.getObjectIdsList().stream().map(Terms::object))
                .anyMatch(term ->
                        event.getSeq() < state.in(ORDERS).at(term).orEmpty().getBeforeSeq());
    }

    public void sweep(Overlay overlay, Budget budget, long nowMs) {
        Snapshot snapshot = new Snapshot(overlay, budget);
        Slot<TenantRow> queue = snapshot.in(QUEUE);
        Key start = nextTenant;
        nextTenant = Key.ROOT;
        for (Map.Entry<Key, TenantRow> waiting : queue.from(queue.first(start) == null ? Key.ROOT : start)) {
            TenantRow tenant = waiting.getValue();
            if (Tenants.isGone(snapshot, tenant.getTenant(), tenant.getEpoch())
                    || carryOut(
                            new Edit(overlay, TenantState.of(snapshot, tenant.getTenant(), tenant.getEpoch())),
                            nowMs)) {
                overlay.delete(queue.moved(waiting.getKey()));
            }
            if (budget.isSpent()) {
                nextTenant = waiting.getKey().next();
                return;
            }
        }
    }

    /** Tells whether that was all of the tenant's orders. */
    private static boolean carryOut(Edit edit, long nowMs) {
        TenantState state = edit.state();
        Slot<HistoryErasureRow> orders = state.in(ORDERS);
        for (Map.Entry<Key, HistoryErasureRow> entry : orders.from(Key.ROOT)) {
            HistoryErasureRow order = entry.getValue();
            Slot<PostingRow> all = state.in(History.POSTINGS);
            Positions reached =
                    new Postings(all.moved(all.key().plus(entry.getKey().after(orders.key()))), Order.ASCENDING, 1);
            long seq = reached.seek(order.getNextSeq());
            while (seq < order.getBeforeSeq()) {
                seq = eraseInRow(edit, reached, seq, order.getBeforeSeq(), nowMs);
                if (state.budget().isSpent()) {
                    break;
                }
            }
            if (seq < order.getBeforeSeq()) {
                edit.put(
                        orders.moved(entry.getKey()),
                        order.toBuilder().setNextSeq(seq).build());
            } else {
                edit.delete(orders.moved(entry.getKey()));
            }
            if (state.budget().isSpent()) {
                return false;
            }
        }
        edit.delete(state.in(PENDING));
        return true;
    }

    /** Erases the reached events of the row that holds a seq, and returns the next that is reached. */
    private static long eraseInRow(Edit edit, Positions reached, long firstSeq, long beforeSeq, long nowMs) {
        Map.Entry<Key, PostingRow> holder = rowWith(edit.state(), Terms.ALL, firstSeq);
        PostingRow.Builder row = holder.getValue().toBuilder();
        long seq = firstSeq;
        for (; seq < beforeSeq && seq <= holder.getKey().lastNumber(); seq = reached.seek(seq + 1)) {
            int index = row.getSeqsList().indexOf(seq);
            StoredEvent event = StoredEvents.outline(row.getEvents(index));
            if (!event.getErased()) {
                row.setEvents(index, StoredEvents.erased(event));
                if (event.getObjectIdsCount() > 0) {
                    dropCopy(edit, event, nowMs);
                }
            }
        }
        rewrite(edit, holder, row, nowMs);
        return seq;
    }

    private static void dropCopy(Edit edit, StoredEvent event, long nowMs) {
        Map.Entry<Key, PostingRow> holder = rowWith(edit.state(), Terms.object(event.getObjectIds(0)), event.getSeq());
        PostingRow row = holder.getValue();
        if (row.getEventsCount() > 0) {
            rewrite(
                    edit,
                    holder,
                    row.toBuilder().setEvents(row.getSeqsList().indexOf(event.getSeq()), ByteString.EMPTY),
                    nowMs);
        }
    }

    private static Map.Entry<Key, PostingRow> rowWith(TenantState state, String term, long seq) {
        Slot<PostingRow> rows = History.rowsOf(state, term);
        return requireNonNull(rows.first(rows.at(seq).key()));
    }

    private static void rewrite(Edit edit, Map.Entry<Key, PostingRow> before, PostingRow.Builder changed, long nowMs) {
        PostingRow after = changed.build();
        if (!after.equals(before.getValue())) {
            edit.put(edit.state().in(History.POSTINGS).moved(before.getKey()), after);
            RewrittenRows.note(edit, before.getKey(), nowMs);
        }
    }
}
