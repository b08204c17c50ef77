/** What one subject's deletion does to the others. It is arranged here so that subjects need not know each other. */
@NullMarked
package dev.tideline.projector.cascade;

import org.jspecify.annotations.NullMarked;
