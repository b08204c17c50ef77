/** What rests on Kafka Streams' classes that are not public API. Each has a test that an upgrade would break. */
@NullMarked
package dev.tideline.projector.internals;

import org.jspecify.annotations.NullMarked;
