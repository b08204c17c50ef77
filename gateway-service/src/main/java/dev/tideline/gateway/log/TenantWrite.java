package dev.tideline.gateway.log;

import com.google.protobuf.ByteString;
import dev.tideline.gateway.rows.LogRow;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.Entry;
import dev.tideline.gateway.store.EntryMaker;
import dev.tideline.gateway.store.Shelf;
import dev.tideline.gateway.store.StoreBatch;
import dev.tideline.gateway.view.Terms;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.TokenRules;
import dev.tideline.v1.Erasure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The changes that one batch of records makes to one tenant's log. */
final class TenantWrite {
    private final TenantLog log;
    private final StoreBatch batch;
    private final LogRow.Builder row;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Long> erasedSeqs = new HashSet<>();
    private final Set<String> erasedChannels = new HashSet<>();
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

    /** Adds the tenant's next event. */
    void append(EncodedEnvelope event) {
        row.setEpoch(event.epoch());
        insert(event);
        if (event.hasErasure()) {
            Erasure erasure = event.decode().getErasure();
            row.setLastErasureSeq(event.seq()).setDeleted(erasure.getWholeTenant());
            erasedSeqs.addAll(erasure.getSeqsList());
            if (erasure.hasChannelId()) {
                erasedChannels.add(erasure.getChannelId());
            }
        }
    }

    /** The event that announced the tail's epoch may be gone from the topic, while a redaction in an older one is not. */
    void backfill(String epoch, long cutSeq, List<EncodedEnvelope> events) {
        if (cutSeq > row.getHead()) {
            row.setEpoch(epoch);
        }
        events.forEach(this::insert);
    }

    /** Adds an event unless it is there. A redaction need replace nothing, as its order has been carried out here too. */
    void insert(EncodedEnvelope event) {
        long seq = event.seq();
        if (row.getDeleted() || (seq <= row.getHead() && !log.holes.fill(batch, seq))) {
            return;
        }
        if (seq > row.getHead()) {
            log.holes.add(batch, row.getHead() + 1, seq - 1);
            row.setHead(seq);
        }
        entries.add(maker.make(event));
    }

    /** Puts the changes in the batch. Stored blocks are rewritten at once, which is safe to repeat after a crash. */
    void store(Key rows) {
        Shelf shelf = log.shelf();
        batch.put(rows.plus(row.getTenant()), row.build().toByteArray());
        if (row.getDeleted()) {
            log.close(TokenRules::noTenant);
            batch.clear(shelf.space());
            entries.clear();
            return;
        }
        ByteString epoch = ByteString.copyFromUtf8(row.getEpoch());
        UnaryOperator<Entry> settle = entry -> (isErased(entry) ? entry.stripped() : entry).inEpoch(epoch);
        if (!row.getEpoch().equals(log.epoch())) {
            shelf.forEachBlock(number -> shelf.rewrite(number, settle));
        }
        erasedSeqs.stream().map(Block::numberOf).distinct().forEach(number -> shelf.rewrite(number, settle));
        erasedChannels.forEach(id ->
                shelf.forEachBlockWith(Terms.channel(id), row.getHead(), number -> shelf.rewrite(number, settle)));
        entries.replaceAll(settle);
        shelf.append(batch, entries);
    }

    void publish() {
        log.publish(row.build(), entries);
    }

    private boolean isErased(Entry entry) {
        return (!erasedSeqs.isEmpty() && erasedSeqs.contains(entry.seq()))
                || erasedChannels.contains(entry.route().getAudience().getChannelId());
    }
}
