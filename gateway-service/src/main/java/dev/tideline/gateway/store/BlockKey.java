package dev.tideline.gateway.store;

import dev.tideline.storage.Key;
import java.nio.ByteBuffer;

/**
 * Names a block in the cache, with no key to build or hash.
 *
 * @param blocks the prefix of a tenant's blocks
 * @param wideSlot the slot whose wide event this is the block of, or {@link #WHOLE}
 */
record BlockKey(Key blocks, long number, int wideSlot) {
    static final int WHOLE = -1;

    static BlockKey ofRow(Key blocks, Key row) {
        ByteBuffer rest = ByteBuffer.wrap(row.after(blocks));
        return new BlockKey(blocks, rest.getLong(), rest.hasRemaining() ? rest.get() : WHOLE);
    }

    Key row() {
        return wideSlot == WHOLE ? blocks.plus(number) : blocks.plus(number).tag((char) wideSlot);
    }
}
