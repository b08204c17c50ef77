package dev.tideline.gateway.log;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.rows.LogRow;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.BlockStore;
import dev.tideline.gateway.store.Entry;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.internal.Caller;
import dev.tideline.storage.Key;
import dev.tideline.transport.capacity.SharedBudget;
import java.util.List;
import java.util.function.Function;

/** One life of one tenant in the local log, as readers see it. {@link TenantWrite} changes it. */
public final class TenantLog {
    private final BlockStore blocks;
    private final Watchers watchers;
    final Gaps gaps;
    private volatile LogRow row;
    private volatile long floor;
    private volatile boolean backfilled;
    private volatile Moment windowStart = new Moment(0, Long.MIN_VALUE, Long.MIN_VALUE);

    /** {@code seq} is the first event committed at or after any time in {@code (previousAtMs, atMs]}. */
    private record Moment(long seq, long previousAtMs, long atMs) {}

    TenantLog(EventStore store, Key partition, LogRow row, SharedBudget calls) {
        this.row = row;
        blocks = new BlockStore(store, partition.tag('e').plus(row.getTenant()).plus(Epochs.lineage(row.getEpoch())));
        watchers = new Watchers(blocks, row.getHead(), calls.lease(row.getTenant()));
        gaps = new Gaps(blocks.space());
        if (row.getHead() > 0) {
            gaps.load(store);
            blocks.load();
        }
        floor = gaps.floor();
    }

    public BlockStore blocks() {
        return blocks;
    }

    public Watchers watchers() {
        return watchers;
    }

    public String epoch() {
        return row.getEpoch();
    }

    public long head() {
        return watchers.head();
    }

    /** Every event from here to the head is present. It rises before any is deleted, so check it after reading. */
    public long floor() {
        return floor;
    }

    public boolean holds(String epoch, long seq) {
        return head() >= seq && epoch().equals(epoch);
    }

    /** Whether the projector's tail may hold events that the stream's window promises and this log lacks. */
    public boolean needsBackfill(int keepEvents) {
        return !backfilled && floor > Math.max(1, head() - keepEvents + 1);
    }

    public void markBackfilled() {
        backfilled = true;
    }

    /** Whether the event is present and was committed at or after the time. */
    public boolean hasSince(long seq, long sinceMs) {
        return seq >= floor && atMs(seq) >= sinceMs;
    }

    /** The first present event up to {@code through} that was committed at or after the time; else the seq after that. */
    public long firstSince(long sinceMs, long through) {
        Moment known = windowStart;
        long low = floor;
        if (sinceMs > known.previousAtMs() && sinceMs <= known.atMs() && known.seq() >= low) {
            return Math.min(known.seq(), through + 1);
        }
        if (low > through || atMs(low) >= sinceMs) {
            return Math.min(low, through + 1);
        }
        long high = through + 1;
        while (high - low > 1) {
            long middle = (low + high) >>> 1;
            if (atMs(middle) >= sinceMs) {
                high = middle;
            } else {
                low = middle;
            }
        }
        if (high <= through) {
            windowStart = new Moment(high, atMs(low), atMs(high));
        }
        return high;
    }

    /** An event that has just been trimmed counts as ancient. */
    long atMs(long seq) {
        Block block = blocks.block(Block.numberOf(seq));
        return block.route(Block.slotOf(seq)) == null ? Long.MIN_VALUE : block.atMs(Block.slotOf(seq));
    }

    LogRow row() {
        return row;
    }

    void publish(LogRow stored, List<Entry> entries) {
        boolean renewed = !stored.getEpoch().equals(epoch());
        row = stored;
        floor = gaps.floor();
        if (renewed) {
            watchers.endAll(caller -> Code.UNAVAILABLE.because("the tenant's epoch has changed: reconnect"));
        }
        watchers.publish(entries, stored.getHead());
    }

    void close(Function<Caller, Refusal> reason) {
        watchers.close(reason);
        floor = Long.MAX_VALUE;
    }
}
