/** What a decision is given (read-only state, the caller, a way to emit) and what an applier is given. */
@NullMarked
package dev.tideline.projector.step;

import org.jspecify.annotations.NullMarked;
