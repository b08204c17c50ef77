package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** A request for one page of the feed. */
public final class FeedRequest {
    private static final int LARGEST_PAGE = 200;

    private final String query;
    private final int limit;
    private final int waitSeconds;

    private FeedRequest(String query, int limit, int waitSeconds) {
        this.query = query;
        this.limit = limit;
        this.waitSeconds = waitSeconds;
    }

    /** Oldest first. An empty cursor starts at the oldest event kept. */
    public static FeedRequest after(String cursor, FeedFilter filter) {
        return of(filter, parameter("after", cursor));
    }

    /** Newest first. An empty cursor starts at the newest event. */
    public static FeedRequest before(String cursor, FeedFilter filter) {
        return of(filter, "&newest_first=true" + parameter("before", cursor));
    }

    /** No items, only the newest cursor. */
    public static FeedRequest fromNow(FeedFilter filter) {
        return of(filter, "&from_now=true");
    }

    /** From 1 to 200, which is the default. */
    public FeedRequest limit(int items) {
        return new FeedRequest(query, items, waitSeconds);
    }

    /** Holds an empty forward read for up to 30 seconds, until something arrives. */
    public FeedRequest waiting(int seconds) {
        return new FeedRequest(query, limit, seconds);
    }

    int waitSeconds() {
        return waitSeconds;
    }

    String path() {
        return "/v1/events?limit=" + limit + query + (waitSeconds == 0 ? "" : "&wait=" + waitSeconds);
    }

    private static FeedRequest of(FeedFilter filter, String position) {
        return new FeedRequest(
                position
                        + parameter("types", String.join(",", filter.types()))
                        + parameter("brand", filter.brandId())
                        + parameter("workspace", filter.workspaceId()),
                LARGEST_PAGE,
                0);
    }

    private static String parameter(String name, String value) {
        return value.isEmpty() ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }
}
