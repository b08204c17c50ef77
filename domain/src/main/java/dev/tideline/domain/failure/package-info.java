/** The errors that callers see. Touches nothing else. */
@NullMarked
package dev.tideline.domain.failure;

import org.jspecify.annotations.NullMarked;
