/** Queues operations fairly, appends them to Kafka in batches, and matches the replies. */
@NullMarked
package dev.tideline.ingest.append;

import org.jspecify.annotations.NullMarked;
