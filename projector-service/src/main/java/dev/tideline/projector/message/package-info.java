/** Messages, threads and reactions. */
@NullMarked
package dev.tideline.projector.message;

import org.jspecify.annotations.NullMarked;
