/** Tideline's Kafka topics, their settings and their clients. Knows nothing of HTTP. */
@NullMarked
package dev.tideline.kafka;

import org.jspecify.annotations.NullMarked;
