/** Resumable streams. A subscriber is a cursor on the shared log, so replay and live delivery are one loop. */
@NullMarked
package dev.tideline.gateway.stream;

import org.jspecify.annotations.NullMarked;
