package dev.tideline.client;

import dev.tideline.v1.Change;

/**
 * One event of the feed.
 *
 * @param change its fields, with an empty string for each null
 * @param json the item exactly as the server wrote it
 */
public record FeedItem(Change change, String json) {}
