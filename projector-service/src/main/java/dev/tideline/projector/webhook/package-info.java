/** Webhooks as tenant state: what staff have set up, and how far the webhook service has come with each. */
@NullMarked
package dev.tideline.projector.webhook;

import org.jspecify.annotations.NullMarked;
