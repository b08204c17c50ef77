package dev.tideline.gateway.view;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.v1.Audience;
import java.util.List;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** The words under which events are indexed. They only narrow the search; {@link Reader} decides. */
public final class Terms {
    public static final String EVERYONE = "*";
    static final String STAFF = "!";
    /** Stands in for the members of a set that is too large to index one by one. */
    static final String CROWD = "n*";

    private static final int CROWD_SIZE = 64;

    private Terms() {}

    public static List<String> ofAudience(Audience audience) {
        return switch (audience.getKind()) {
            case KIND_EVERYONE -> List.of(EVERYONE);
            case KIND_PLATFORM -> List.of(STAFF);
            case KIND_WORKSPACE -> List.of(STAFF, workspace(audience.getWorkspaceId()));
            case KIND_BRAND -> List.of(STAFF, workspace(audience.getWorkspaceId()), brand(audience.getBrandId()));
            case KIND_SELF -> List.of(STAFF, self(audience.getMemberId()));
            case KIND_CHANNEL -> List.of(channel(audience.getChannelId()));
            case KIND_CHANNEL_SUBSET, KIND_CHANNEL_LEAVERS -> {
                ImmutableRoaringBitmap members = MemberSets.read(audience.getMemberNumbers());
                yield members.getCardinality() > CROWD_SIZE
                        ? List.of(CROWD)
                        : members.stream().mapToObj(Terms::number).toList();
            }
            case KIND_UNSPECIFIED, UNRECOGNIZED -> List.of();
        };
    }

    public static List<String> ofType(String type) {
        return TypePatterns.indexedFor(type).stream()
                .map(pattern -> "t" + pattern)
                .toList();
    }

    public static String channel(String id) {
        return "c" + id;
    }

    static String pattern(String pattern) {
        List<String> terms = ofType(pattern);
        return terms.get(pattern.endsWith("*") ? terms.size() - 1 : 0);
    }

    static String workspace(String id) {
        return "w" + id;
    }

    static String brand(String id) {
        return "b" + id;
    }

    static String self(String memberId) {
        return "m" + memberId;
    }

    static String number(int memberNumber) {
        return "n" + memberNumber;
    }
}
