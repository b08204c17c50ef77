package dev.tideline.client;

import java.util.List;

/**
 * One request of a webhook, verified.
 *
 * @param id the {@code webhook-id}, which a retry of the same items keeps
 * @param items in order; none in a test, or when the cursor has expired
 * @param cursorExpired events were missed, and the next delivery starts at the oldest that is kept
 */
public record WebhookDelivery(
        String id, String webhookId, String tenant, List<FeedItem> items, boolean cursorExpired) {}
