/** The errors that callers see. Touches nothing else. */
@NullMarked
package dev.tideline.runtime.failure;

import org.jspecify.annotations.NullMarked;
