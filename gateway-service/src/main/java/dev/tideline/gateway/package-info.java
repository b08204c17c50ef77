/** Wires the gateway: it tails the log and serves every read. May touch the shared modules, never another service. */
@NullMarked
package dev.tideline.gateway;

import org.jspecify.annotations.NullMarked;
