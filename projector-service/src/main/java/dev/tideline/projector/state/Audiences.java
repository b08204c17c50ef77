package dev.tideline.projector.state;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Audience.Kind;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** The audiences that decisions name. */
public final class Audiences {
    public static final Audience PLATFORM = of(Kind.KIND_PLATFORM).build();
    public static final Audience EVERYONE = of(Kind.KIND_EVERYONE).build();

    private Audiences() {}

    /** The audience of a business scope. A brand comes with its workspace. */
    public static Audience scope(String workspaceId, String brandId, String memberId) {
        if (!memberId.isEmpty()) {
            return self(memberId);
        }
        return workspaceId.isEmpty()
                ? PLATFORM
                : of(brandId.isEmpty() ? Kind.KIND_WORKSPACE : Kind.KIND_BRAND)
                        .setWorkspaceId(workspaceId)
                        .setBrandId(brandId)
                        .build();
    }

    public static Audience self(String memberId) {
        return of(Kind.KIND_SELF).setMemberId(memberId).build();
    }

    public static Audience channel(String channelId) {
        return of(Kind.KIND_CHANNEL).setChannelId(channelId).build();
    }

    public static Audience subset(String channelId, ImmutableRoaringBitmap members) {
        return of(Kind.KIND_CHANNEL_SUBSET)
                .setChannelId(channelId)
                .setMemberNumbers(MemberSets.write(members))
                .build();
    }

    public static Audience leavers(String channelId, ImmutableRoaringBitmap members) {
        return subset(channelId, members).toBuilder()
                .setKind(Kind.KIND_CHANNEL_LEAVERS)
                .build();
    }

    private static Audience.Builder of(Kind kind) {
        return Audience.newBuilder().setKind(kind);
    }
}
