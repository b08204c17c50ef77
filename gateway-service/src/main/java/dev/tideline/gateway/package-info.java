/** Wires the gateway: it tails the log and serves every read. May touch the runtime, never another service. */
@NullMarked
package dev.tideline.gateway;

import org.jspecify.annotations.NullMarked;
