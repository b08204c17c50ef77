/** What can be judged of a request without any state. No Kafka or Spring. */
@NullMarked
package dev.tideline.ingest.shape;

import org.jspecify.annotations.NullMarked;
