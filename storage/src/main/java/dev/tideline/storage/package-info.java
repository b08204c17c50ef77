/** What the projector's and the gateway's RocksDB databases have in common. */
@NullMarked
package dev.tideline.storage;

import org.jspecify.annotations.NullMarked;
