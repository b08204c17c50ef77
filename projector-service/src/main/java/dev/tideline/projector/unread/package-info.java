/** Unread and mention counts, and read positions. */
@NullMarked
package dev.tideline.projector.unread;

import org.jspecify.annotations.NullMarked;
