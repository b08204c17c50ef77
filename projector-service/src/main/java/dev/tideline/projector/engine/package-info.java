/** Runs batches of operations and answers queries for one partition. Plain Java: no Kafka, Spring or clock. */
@NullMarked
package dev.tideline.projector.engine;

import org.jspecify.annotations.NullMarked;
