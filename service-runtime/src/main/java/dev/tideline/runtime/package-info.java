/** Wires what every service needs: the HTTP front, tokens, topics and metrics. May touch any runtime package. */
@NullMarked
package dev.tideline.runtime;

import org.jspecify.annotations.NullMarked;
