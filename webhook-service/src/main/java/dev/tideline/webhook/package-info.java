/** The webhook service's wiring. Its state is the projector's, so an instance keeps nothing that another could not load. */
@NullMarked
package dev.tideline.webhook;

import org.jspecify.annotations.NullMarked;
