package dev.tideline.gateway.store;

import dev.tideline.runtime.disk.Key;
import java.nio.ByteBuffer;

/**
 * Names a block in the cache, with no key to build or hash.
 *
 * @param shelf the prefix of a tenant's blocks
 * @param wideSlot the slot whose wide event this is the block of, or {@link #WHOLE}
 */
record BlockKey(Key shelf, long number, int wideSlot) {
    static final int WHOLE = -1;

    static BlockKey ofRow(Key shelf, Key row) {
        ByteBuffer rest = ByteBuffer.wrap(row.after(shelf));
        return new BlockKey(shelf, rest.getLong(), rest.hasRemaining() ? rest.get() : WHOLE);
    }

    Key row() {
        return wideSlot == WHOLE ? shelf.plus(number) : shelf.plus(number).tag((char) wideSlot);
    }
}
