package dev.tideline.gateway.store;

import dev.tideline.domain.event.Reader;
import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Selection;
import dev.tideline.storage.Positions;
import org.jspecify.annotations.Nullable;

/** Walks a tenant's selected events between two seqs, in either direction. The feed, replay and live delivery all use it. */
public final class Scan {
    /** One walk yields after this many blocks, so that it never holds its thread for long. */
    private static final int MAX_BLOCKS = 2048;
    /** Or after reading this much that was not at hand. */
    private static final int MAX_LOADED_BYTES = 8 * 1024 * 1024;

    /** Reading a block costs about as much as this many index look-ups. */
    private static final int LOOKUPS_A_BLOCK = 2;

    private final BlockStore blocks;
    private final Selection selection;
    private final int direction;
    private final Sink sink;
    private final boolean mayLoad;
    private long loadedBytes;

    /** What the selection makes of each route of the present block, with a bit for each that it has judged. */
    private long @Nullable [] verdicts;

    private long judged;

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
            if (!mayLoad && (opensIndex || !blocks.isCached(Block.numberOf(seq), BlockKey.WHOLE))) {
                break;
            }
            if (opensIndex) {
                index = blocks.postings().of(selection.indexQuery(), direction, Block.numberOf(last));
            }
            long position = Block.numberOf(seq) * direction;
            position = index == null ? position : index.next(position);
            if (position > Block.numberOf(last) * direction) {
                return last;
            }
            long number = position * direction;
            long low = number << Block.SHIFT;
            long high = low + Block.SIZE - 1;
            long from = direction > 0 ? Math.max(seq, low) : Math.min(seq, high);
            long to = direction > 0 ? Math.min(last, high) : Math.max(last, low);
            long outcome = walkBlock(blocks.read(number, BlockKey.WHOLE, this::countLoaded), from, to);
            if (outcome < 0) {
                return -outcome - direction;
            }
            fruitless += outcome == 0 ? 1 : 0;
            seq = to + direction;
        }
        return direction > 0 ? Math.min(seq - 1, last) : Math.max(seq + 1, last);
    }

    /** How many events were taken, or the negated seq of the one that was refused. */
    private long walkBlock(Block block, long from, long to) {
        int taken = 0;
        judged = 0;
        for (long runStart = from; runStart != to + direction; ) {
            long selectedFrom = selectsFrom(block, Block.slotOf(runStart), runStart == from);
            long runEnd = runStart - Block.slotOf(runStart) + block.runEnd(Block.slotOf(runStart), direction);
            long afterRun = ((to - runEnd) * direction < 0 ? to : runEnd) + direction;
            for (long seq = runStart; seq != afterRun && selectedFrom != Reader.NO_ACCESS; seq += direction) {
                if (seq >= selectedFrom) {
                    int slot = Block.slotOf(seq);
                    boolean apart = block.isWide(slot) && sink.readsEvents();
                    if (!(apart ? offerWide(seq) : sink.take(block, slot))) {
                        return -seq;
                    }
                    taken++;
                }
            }
            runStart = afterRun;
        }
        return taken;
    }

    /** Most live walks have one run, and need to remember nothing. */
    private long selectsFrom(Block block, int slot, boolean firstRun) {
        Route route = block.route(slot);
        if (route == null) {
            return Reader.NO_ACCESS;
        }
        if (firstRun) {
            return selection.selectsFrom(route);
        }
        if (verdicts == null) {
            verdicts = new long[Block.SIZE];
        }
        int routeSlot = block.routeSlot(slot);
        if ((judged >>> routeSlot & 1) == 0) {
            judged |= 1L << routeSlot;
            verdicts[routeSlot] = selection.selectsFrom(route);
        }
        return verdicts[routeSlot];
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
