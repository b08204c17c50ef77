/** Tideline's Kafka topics, their settings and their clients. Knows nothing of HTTP. */
@NullMarked
package dev.tideline.runtime.log;

import org.jspecify.annotations.NullMarked;
