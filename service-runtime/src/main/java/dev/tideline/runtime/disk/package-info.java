/** What the projector's and the gateway's RocksDB databases have in common. */
@NullMarked
package dev.tideline.runtime.disk;

import org.jspecify.annotations.NullMarked;
