/** A caller's access, read from the state. */
@NullMarked
package dev.tideline.projector.visibility;

import org.jspecify.annotations.NullMarked;
