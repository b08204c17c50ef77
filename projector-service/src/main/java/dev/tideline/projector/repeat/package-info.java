/** Idempotency keys: what was answered, so that a repeat gets the same answer. */
@NullMarked
package dev.tideline.projector.repeat;

import org.jspecify.annotations.NullMarked;
