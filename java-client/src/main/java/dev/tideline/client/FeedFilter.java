package dev.tideline.client;

import java.util.List;

/**
 * Which events to read. An empty part leaves nothing out.
 *
 * @param types patterns: {@code *}, {@code order.*} or {@code order.created}
 */
public record FeedFilter(List<String> types, String brandId, String workspaceId) {
    public static final FeedFilter ALL = new FeedFilter(List.of(), "", "");

    public FeedFilter {
        types = List.copyOf(types);
    }

    public static FeedFilter ofTypes(String... patterns) {
        return new FeedFilter(List.of(patterns), "", "");
    }

    public FeedFilter inBrand(String id) {
        return new FeedFilter(types, id, workspaceId);
    }

    public FeedFilter inWorkspace(String id) {
        return new FeedFilter(types, brandId, id);
    }
}
