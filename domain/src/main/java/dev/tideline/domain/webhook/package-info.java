/** Where a webhook may call, and who it reads as. Ingest, the gateway and the webhook service share these rules. */
@NullMarked
package dev.tideline.domain.webhook;

import org.jspecify.annotations.NullMarked;
