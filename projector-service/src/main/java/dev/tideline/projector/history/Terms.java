package dev.tideline.projector.history;

import dev.tideline.v1.Match;
import dev.tideline.v1.StoredEvent;
import java.util.List;

/** The words under which appended events are filed. They are stored for good. */
final class Terms {
    /** Every event, whole. */
    static final String ALL = "";

    private Terms() {}

    static String object(String id) {
        return "o" + id;
    }

    /** A type, or a {@code prefix.*}. */
    static String type(String pattern) {
        return "t" + pattern;
    }

    /** Of the narrowest scope that is named; {@link #ALL} if none is. */
    static String scope(String workspaceId, String brandId, String memberId) {
        if (!brandId.isEmpty()) {
            return "b" + brandId;
        }
        if (!workspaceId.isEmpty()) {
            return "w" + workspaceId;
        }
        return memberId.isEmpty() ? ALL : "m" + memberId;
    }

    static String scope(Match match) {
        return scope(match.getWorkspaceId(), match.getBrandId(), match.getMemberId());
    }

    /** An event's scope, and the workspace of its brand. */
    static List<String> scopes(StoredEvent event) {
        String own = scope(event.getWorkspaceId(), event.getBrandId(), event.getMemberId());
        if (own.equals(ALL)) {
            return List.of();
        }
        return event.getBrandId().isEmpty() ? List.of(own) : List.of(own, scope(event.getWorkspaceId(), "", ""));
    }
}
