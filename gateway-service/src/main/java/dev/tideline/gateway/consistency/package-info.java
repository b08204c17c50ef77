/** Asks the projector, and holds each answer until it is committed and the local log has caught up with it. */
@NullMarked
package dev.tideline.gateway.consistency;

import org.jspecify.annotations.NullMarked;
