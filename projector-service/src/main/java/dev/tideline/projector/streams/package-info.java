/** Runs the engine inside Kafka Streams, exactly once, on RocksDB. */
@NullMarked
package dev.tideline.projector.streams;

import org.jspecify.annotations.NullMarked;
