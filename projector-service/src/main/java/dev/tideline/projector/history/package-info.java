/** Appended events: their rows and index, conditions, reads and erasure. */
@NullMarked
package dev.tideline.projector.history;

import org.jspecify.annotations.NullMarked;
