/** Starts each measured system and presents it as an event log. May use the wire package. */
@NullMarked
package dev.tideline.bench.systems;

import org.jspecify.annotations.NullMarked;
