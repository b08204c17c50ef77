/** What the webhook service needs of the gateway and of ingest, and the settings that they share. */
@NullMarked
package dev.tideline.transport.webhook;

import org.jspecify.annotations.NullMarked;
