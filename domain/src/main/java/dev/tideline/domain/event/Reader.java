package dev.tideline.domain.event;

import dev.tideline.v1.Audience;

/** What one reader has access to now. {@link #sees} is the one rule for live delivery, replay, the feed and reads. */
public interface Reader {
    /** The access start of a channel that the reader does not see. */
    long NO_ACCESS = Long.MAX_VALUE;

    boolean isStaff();

    String subject();

    /** 0 for staff who are not members. */
    int memberNumber();

    boolean hasWorkspaceGrant(String workspaceId);

    boolean hasBrandGrant(String brandId);

    long accessStart(String channelId);

    /** The first seq at which events for this audience reach the reader, or {@link #NO_ACCESS}. */
    default long seesFrom(Audience audience) {
        return switch (audience.getKind()) {
            case KIND_EVERYONE -> 0;
            case KIND_PLATFORM -> always(isStaff());
            case KIND_WORKSPACE -> always(isStaff() || hasWorkspaceGrant(audience.getWorkspaceId()));
            case KIND_BRAND ->
                always(isStaff()
                        || hasWorkspaceGrant(audience.getWorkspaceId())
                        || hasBrandGrant(audience.getBrandId()));
            case KIND_SELF -> always(isStaff() || subject().equals(audience.getMemberId()));
            case KIND_CHANNEL -> accessStart(audience.getChannelId());
            case KIND_CHANNEL_SUBSET -> isAmong(audience) ? accessStart(audience.getChannelId()) : NO_ACCESS;
            case KIND_CHANNEL_LEAVERS -> always(isAmong(audience));
            case KIND_UNSPECIFIED, UNRECOGNIZED -> NO_ACCESS;
        };
    }

    /** Whether the reader sees the present state of what belongs to this audience. */
    default boolean sees(Audience audience) {
        return seesFrom(audience) != NO_ACCESS;
    }

    default boolean isAmong(Audience audience) {
        return MemberSets.read(audience.getMemberNumbers()).contains(memberNumber());
    }

    private static long always(boolean sees) {
        return sees ? 0 : NO_ACCESS;
    }
}
