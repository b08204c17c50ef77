/** Readiness and metrics, and the management port that serves them. */
@NullMarked
package dev.tideline.transport.health;

import org.jspecify.annotations.NullMarked;
