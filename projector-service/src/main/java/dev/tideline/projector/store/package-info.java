/** Typed rows over one ordered byte store, with a cache and an overlay. Knows no subject, Kafka or Spring. */
@NullMarked
package dev.tideline.projector.store;

import org.jspecify.annotations.NullMarked;
