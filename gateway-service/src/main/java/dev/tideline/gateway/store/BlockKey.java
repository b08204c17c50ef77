package dev.tideline.gateway.store;

import dev.tideline.runtime.disk.Key;

/** Names a block in the cache, with no key to build or hash. {@code shelf} is the prefix of a tenant's blocks. */
record BlockKey(Key shelf, long number) {
    Key row() {
        return shelf.plus(number);
    }
}
