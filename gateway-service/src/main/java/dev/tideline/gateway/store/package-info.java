/** The gateway's cache of the log in RocksDB: blocks of encoded events, and an index of the blocks. */
@NullMarked
package dev.tideline.gateway.store;

import org.jspecify.annotations.NullMarked;
