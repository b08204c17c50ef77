/** One request to a tenant's receiver: what it holds, how it is signed, where it may go and what came of it. */
@NullMarked
package dev.tideline.webhook.receiver;

import org.jspecify.annotations.NullMarked;
