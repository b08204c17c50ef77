/** Moves each webhook's cursor. All of a tenant's work runs on one thread, so nothing here takes a lock. It knows no Kafka. */
@NullMarked
package dev.tideline.webhook.delivery;

import org.jspecify.annotations.NullMarked;
