/** What rests on the Kafka client's classes that are not public API. Each has a test that an upgrade would break. */
@NullMarked
package dev.tideline.kafka.internals;

import org.jspecify.annotations.NullMarked;
