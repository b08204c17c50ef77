package dev.tideline.client;

import java.util.List;
import java.util.Optional;

/** One answer of the feed. There is no next cursor once it has expired, or at the end of a backward read. */
public record FeedPage(List<FeedItem> items, Optional<String> nextCursor, boolean hasMore, boolean cursorExpired) {}
