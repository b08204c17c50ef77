package dev.tideline.gateway.stream;

import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.BlockStore;
import dev.tideline.gateway.store.Scan;
import dev.tideline.transport.http.OpenResponse;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.atomic.AtomicInteger;

/** The saved events of one write to a stream. Any thread may read one, and its owner must release its buffer. */
final class Portion implements Scan.Sink {
    /** Other streams are likely to want the events this near the head, and RocksDB to have them in memory. */
    static final int NEAR_THE_HEAD = 1024;

    private static final int BYTES = 128 * 1024;

    /** While the tenant's slow readers hold most of its share. A wide event then waits, and past the share all do. */
    private static final int THRIFTY_BYTES = 2 * 1024;

    private static final int USUAL_FRAME_BYTES = 384;

    /** Small beside the cache, which takes in this much without asking whether it is worth keeping. */
    private static final int AHEAD_BYTES = 1024 * 1024;

    private final OpenResponse response;
    private final int mostBytes;
    private final ByteBuf out;
    private final Scan.Sink writer;
    private final long cursor;
    private long reached;
    private int taken;
    private boolean lacksRoom;

    private Portion(Subscription subscription, OpenResponse response, long cursor, long head) {
        this.response = response;
        this.cursor = cursor;
        if (response.hasRoomForLarge(BYTES)) {
            mostBytes = BYTES;
        } else {
            mostBytes = response.hasRoomForSmall(THRIFTY_BYTES) ? THRIFTY_BYTES : 0;
        }
        out = response.allocator().ioBuffer((int)
                Math.min(mostBytes + mostBytes / 16, Math.max(1, head - cursor + 1) * USUAL_FRAME_BYTES));
        writer = subscription.format().writerTo(out, head - cursor <= NEAR_THE_HEAD);
        reached = cursor;
        lacksRoom = cursor < head && mostBytes == 0;
    }

    /** The next events after the cursor. Without {@code mayLoad}, only those that need no read of RocksDB. */
    static Portion read(Subscription subscription, OpenResponse response, long cursor, long head, boolean mayLoad) {
        Portion portion = new Portion(subscription, response, cursor, head);
        BlockStore blocks = subscription.position().log().blocks();
        try {
            if (cursor < head && !portion.lacksRoom) {
                portion.reached = mayLoad
                        ? Scan.walk(blocks, subscription.selection(), cursor + 1, head, 1, portion)
                        : Scan.walkCached(blocks, subscription.selection(), cursor + 1, head, portion);
            }
            return portion;
        } catch (RuntimeException e) {
            portion.out.release();
            throw e;
        }
    }

    /** Brings the events after a seq into the cache, so that the next portions need no worker. Returns how far it came. */
    static long loadAhead(Subscription subscription, long afterSeq, long head) {
        AtomicInteger bytes = new AtomicInteger();
        return Scan.walk(
                subscription.position().log().blocks(),
                subscription.selection(),
                afterSeq + 1,
                head,
                1,
                (block, slot) -> bytes.addAndGet(block.eventLength(slot)) < AHEAD_BYTES);
    }

    @Override
    public boolean take(Block block, int slot) {
        if (isFull()) {
            return false;
        }
        int bytes = block.eventLength(slot);
        lacksRoom = bytes > Block.WIDE_BYTES && !response.hasRoomForLarge(bytes);
        taken++;
        return !lacksRoom && writer.take(block, slot);
    }

    /** A reader with less than an event in each block would have far more loaded than the cache takes in. */
    boolean isWorthLoadingAhead() {
        return isFull() && !lacksRoom && (long) taken * Block.SIZE >= reached - cursor;
    }

    ByteBuf out() {
        return out;
    }

    /** The last seq that it deals with. */
    long reached() {
        return reached;
    }

    /** Whether the room that it was read for is still there. Nothing is charged until it is written. */
    boolean stillFits() {
        return mostBytes < BYTES || response.hasRoomForLarge(BYTES);
    }

    boolean isFull() {
        return out.readableBytes() >= mostBytes;
    }

    /** Whether it stopped for the tenant's share of memory. */
    boolean lacksRoom() {
        return lacksRoom;
    }
}
