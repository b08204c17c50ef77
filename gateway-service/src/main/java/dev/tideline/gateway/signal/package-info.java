/** Typing and presence: never saved, and shared between gateways through a short-lived topic. */
@NullMarked
package dev.tideline.gateway.signal;

import org.jspecify.annotations.NullMarked;
