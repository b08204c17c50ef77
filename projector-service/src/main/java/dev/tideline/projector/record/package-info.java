/** Records: the current values that feed events point at. */
@NullMarked
package dev.tideline.projector.record;

import org.jspecify.annotations.NullMarked;
