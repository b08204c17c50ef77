/** Wires the projector: the single writer of each tenant. May touch the shared modules, never another service. */
@NullMarked
package dev.tideline.projector;

import org.jspecify.annotations.NullMarked;
