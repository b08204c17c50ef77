/** A tenant's life, its public face and its custom emoji. */
@NullMarked
package dev.tideline.projector.tenant;

import org.jspecify.annotations.NullMarked;
