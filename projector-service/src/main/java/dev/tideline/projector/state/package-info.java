/** The rows that say who is in a tenant and what it has, and the events that change them. */
@NullMarked
package dev.tideline.projector.state;

import org.jspecify.annotations.NullMarked;
