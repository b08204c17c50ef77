/** Wires what every service needs to take calls: the HTTP front, tokens, budgets and metrics. */
@NullMarked
package dev.tideline.transport;

import org.jspecify.annotations.NullMarked;
