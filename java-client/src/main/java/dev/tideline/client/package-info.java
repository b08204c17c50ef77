/**
 * The Java client: calls, batched publishing, feed following and subscriptions.
 * It speaks only the public HTTP API, and never touches Spring or Kafka.
 */
@NullMarked
package dev.tideline.client;

import org.jspecify.annotations.NullMarked;
