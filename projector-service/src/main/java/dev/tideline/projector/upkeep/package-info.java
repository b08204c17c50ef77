/** Retention and erasure in Kafka and on disk, for the partitions that this projector owns. */
@NullMarked
package dev.tideline.projector.upkeep;

import org.jspecify.annotations.NullMarked;
