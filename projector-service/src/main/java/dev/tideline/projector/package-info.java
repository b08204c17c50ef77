/** Wires the projector: the single writer of each tenant. May touch the runtime, never another service. */
@NullMarked
package dev.tideline.projector;

import org.jspecify.annotations.NullMarked;
