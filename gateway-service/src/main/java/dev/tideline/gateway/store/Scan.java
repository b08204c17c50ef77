package dev.tideline.gateway.store;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Selection;
import dev.tideline.storage.Positions;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a tenant's selected events between two seqs, in either direction. The feed, replay and live delivery all use it. */
public final class Scan {
    /** One walk yields after this many blocks, so that it never holds its thread for long. */
    private static final int MAX_BLOCKS = 2048;
    /** Or after reading this much that was not at hand. */
    private static final int MAX_LOADED_BYTES = 8 * 1024 * 1024;

    /** Reading a block costs about as much as this many index look-ups. */
    private static final int LOOKUPS_A_BLOCK = 2;

    /** The most look-ups that an event loop makes to open the index. */
    private static final int CHEAP_INDEX_COST = 64;

    private static final int MAX_VERDICTS = 256;

    private final BlockStore blocks;
    private final Selection selection;
    private final int direction;
    private final Sink sink;
    private final boolean mayLoad;
    private long loadedBytes;

    /** What the selection makes of the routes met so far. Most live walks end in their first block, and remember none. */
    private @Nullable IdentityHashMap<Route, Long> verdicts;

    private Scan(BlockStore blocks, Selection selection, int direction, Sink sink, boolean mayLoad) {
        this.mayLoad = mayLoad;
        this.blocks = blocks;
        this.selection = selection;
        this.direction = direction;
        this.sink = sink;
    }

    public interface Sink {
        /** False leaves this event untaken, and ends the walk. */
        boolean take(Block block, int slot);

        /** False for one that only counts, which spares reading wide events. */
        default boolean readsEvents() {
            return true;
        }
    }

    /** Returns the last seq that is dealt with: {@code last} itself, unless the sink or the budget stopped the walk. */
    public static long walk(BlockStore blocks, Selection selection, long first, long last, int direction, Sink sink) {
        return new Scan(blocks, selection, direction, sink, true).walk(first, last);
    }

    /** Walks forwards, and also stops where it would have to read RocksDB. */
    public static long walkCached(BlockStore blocks, Selection selection, long first, long last, Sink sink) {
        return new Scan(blocks, selection, 1, sink, false).walk(first, last);
    }

    private long walk(long first, long last) {
        Positions index = null;
        int fruitless = 0;
        long seq = first;
        for (int walked = 0;
                (last - seq) * direction >= 0 && walked < MAX_BLOCKS && loadedBytes < MAX_LOADED_BYTES;
                walked++) {
            // Straight reading is cheapest while it finds events; the index is opened once misses have cost as much.
            boolean opensIndex = index == null && fruitless > 0 && fruitless * LOOKUPS_A_BLOCK > selection.indexCost();
            if (opensIndex) {
                List<List<List<String>>> query = selection.indexQuery();
                if (!mayLoad
                        && (selection.indexCost() > CHEAP_INDEX_COST
                                || !blocks.postings().areCached(query, Block.numberOf(seq), Block.numberOf(last)))) {
                    break;
                }
                index = blocks.postings().of(query, direction, Block.numberOf(last));
            }
            long position = Block.numberOf(seq) * direction;
            position = index == null ? position : index.next(position);
            if (position > Block.numberOf(last) * direction) {
                return last;
            }
            long number = position * direction;
            if (!mayLoad && !blocks.isCached(number, BlockKey.WHOLE)) {
                break;
            }
            long low = number << Block.SHIFT;
            long high = low + Block.SIZE - 1;
            long from = direction > 0 ? Math.max(seq, low) : Math.min(seq, high);
            long to = direction > 0 ? Math.min(last, high) : Math.max(last, low);
            long outcome = walkBlock(blocks.read(number, BlockKey.WHOLE, this::countLoaded), from, to);
            if (outcome < 0) {
                return -outcome - direction;
            }
            if (verdicts == null && to != last) {
                verdicts = new IdentityHashMap<>();
            }
            fruitless += outcome == 0 ? 1 : 0;
            seq = to + direction;
        }
        return direction > 0 ? Math.min(seq - 1, last) : Math.max(seq + 1, last);
    }

    /** How many events were taken, or the negated seq of the one that was refused. */
    private long walkBlock(Block block, long from, long to) {
        long wanted = (-1L << Block.slotOf(Math.min(from, to)))
                & (-1L >>> (Block.SIZE - 1 - Block.slotOf(Math.max(from, to))));
        long selected = block.select(wanted, this::selectsFrom);
        for (long left = selected; left != 0; ) {
            int slot =
                    direction > 0 ? Long.numberOfTrailingZeros(left) : Block.SIZE - 1 - Long.numberOfLeadingZeros(left);
            boolean apart = block.isWide(slot) && sink.readsEvents();
            if (!(apart ? offerWide(block.seqAt(slot)) : sink.take(block, slot))) {
                return -block.seqAt(slot);
            }
            left &= ~(1L << slot);
        }
        return Long.bitCount(selected);
    }

    private long selectsFrom(Route route) {
        Long known = verdicts == null ? null : verdicts.get(route);
        if (known != null) {
            return known;
        }
        long from = selection.selectsFrom(route);
        if (verdicts != null && verdicts.size() < MAX_VERDICTS) {
            verdicts.put(route, from);
        }
        return from;
    }

    private boolean offerWide(long seq) {
        int slot = Block.slotOf(seq);
        if (!mayLoad && !blocks.isCached(Block.numberOf(seq), slot)) {
            return false;
        }
        Block own = blocks.read(Block.numberOf(seq), slot, this::countLoaded);
        // It may just have been trimmed, which the reader learns from the log's floor.
        return own.route(slot) == null || sink.take(own, slot);
    }

    private void countLoaded(int bytes) {
        loadedBytes += bytes;
    }
}
