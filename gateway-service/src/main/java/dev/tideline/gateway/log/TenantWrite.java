package dev.tideline.gateway.log;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.gateway.rows.LogRow;
import dev.tideline.gateway.store.BlockStore;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.Entry;
import dev.tideline.gateway.store.EntryMaker;
import dev.tideline.gateway.store.StoreBatch;
import dev.tideline.storage.Key;
import dev.tideline.v1.Envelope;
import java.util.ArrayList;
import java.util.List;

/** The changes that one batch of records makes to one tenant's log. */
final class TenantWrite {
    private final TenantLog log;
    private final StoreBatch batch;
    private final LogRow.Builder row;
    private final List<Entry> entries = new ArrayList<>();

    private final EntryMaker maker;

    TenantWrite(TenantLog log, StoreBatch batch, EntryMaker maker) {
        this.maker = maker;
        this.log = log;
        this.batch = batch;
        row = log.row().toBuilder();
    }

    TenantLog log() {
        return log;
    }

    boolean isAt(EncodedEnvelope event) {
        return event.tenant().equals(row.getTenant()) && event.epoch().equals(row.getEpoch());
    }

    /** Whether a new event contradicts what is stored, as after a restore of Kafka. */
    boolean isForkedBy(EncodedEnvelope event) {
        return event.seq() <= row.getHead() && !event.epoch().equals(row.getEpoch());
    }

    /** Adds the tenant's next event, unless its preview has. */
    void append(EncodedEnvelope event) {
        row.setEpoch(event.epoch());
        add(event);
    }

    /** As {@link #append}, but false for an event that would leave a gap. */
    boolean extend(EncodedEnvelope event) {
        if (event.seq() == row.getHead() + 1) {
            add(event);
        }
        return event.seq() <= row.getHead();
    }

    /** The event that announced the tail's epoch may be gone from the topic, while a redaction in an older one is not. */
    void backfill(String epoch, long snapshotSeq, List<EncodedEnvelope> events) {
        if (snapshotSeq > row.getHead()) {
            row.setEpoch(epoch);
        }
        // An order that left the topic unread may reach events that are stored here.
        events.forEach(this::add);
    }

    /** False if the event is there. A redaction need replace nothing, as its order has been carried out here too. */
    @CanIgnoreReturnValue
    boolean insert(EncodedEnvelope event) {
        long seq = event.seq();
        if (row.getDeleted() || (seq <= row.getHead() && !log.gaps.fill(batch, seq))) {
            return false;
        }
        if (seq > row.getHead()) {
            log.gaps.add(batch, row.getHead() + 1, seq - 1);
            row.setHead(seq);
        }
        return entries.add(maker.make(event));
    }

    /** Puts the changes in the batch. */
    void store(Key rows) {
        BlockStore blocks = log.blocks();
        batch.put(rows.plus(row.getTenant()), row.build().toByteArray());
        if (row.getDeleted()) {
            log.close(caller -> TokenRules.tenantDeleted(caller.getTenant()));
            batch.clear(blocks.space());
            entries.clear();
            return;
        }
        ByteString epoch = ByteString.copyFromUtf8(row.getEpoch());
        if (!row.getEpoch().equals(log.epoch())) {
            blocks.rewriteAll(entry -> entry.inEpoch(epoch));
        }
        entries.replaceAll(entry -> entry.inEpoch(epoch));
        blocks.append(batch, entries);
    }

    void publish() {
        log.publish(row.build(), entries);
    }

    private void add(EncodedEnvelope event) {
        if (insert(event) && event.hasErasure()) {
            Envelope order = event.decode();
            row.setLastErasureSeq(Math.max(row.getLastErasureSeq(), event.seq()))
                    .setDeleted(order.getErasure().getWholeTenant());
            log.blocks().erase(batch, order);
        }
    }
}
