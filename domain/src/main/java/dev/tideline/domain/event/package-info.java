/** The vocabulary of saved events that all services share: types, ids, audiences and erasure. No Kafka or Spring. */
@NullMarked
package dev.tideline.domain.event;

import org.jspecify.annotations.NullMarked;
