/** What can be judged of a request without any state. No Kafka or Spring. */
@NullMarked
package dev.tideline.domain.shape;

import org.jspecify.annotations.NullMarked;
