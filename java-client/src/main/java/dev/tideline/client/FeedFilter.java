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

    boolean takesType(String type) {
        return types.isEmpty()
                || types.stream()
                        .anyMatch(pattern -> pattern.endsWith("*")
                                ? type.startsWith(pattern.substring(0, pattern.length() - 1))
                                : type.equals(pattern));
    }

    boolean isScoped() {
        return !brandId.isEmpty() || !workspaceId.isEmpty();
    }
}
