/** Long trials of real processes under faults, and the checker of what their clients saw. Only the checker's own tests run by default. */
@NullMarked
package dev.tideline.trial;

import org.jspecify.annotations.NullMarked;
