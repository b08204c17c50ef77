package dev.tideline.projector.engine;

import dev.tideline.internal.ChannelAccess;
import dev.tideline.projector.member.MemberReads;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.unread.Unread;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;

/**
 * GetState. Traffic changes only the seq and the counts, so the rest is remembered until the tenant's access seq moves,
 * and a snapshot seldom scans the store.
 */
final class StateReads {

    /** By tenant: the fields that are the same for all who ask. */
    private final AccessCache<String, GetStateResponse> common;

    private final Views views;

    StateReads(long cacheBytes, Views views) {
        common = new AccessCache<>(cacheBytes, part -> 3 * part.getSerializedSize());
        this.views = views;
    }

    GetStateResponse take(Viewer viewer, HeadRow head) {
        TenantState state = viewer.state();
        GetStateResponse.Builder snapshot = common.get(head.getTenant(), head, () -> commonPart(state)).toBuilder()
                .setSeq(head.getSeq())
                .setEpoch(head.getEpoch());
        if (viewer.isMember()) {
            MemberRow member = viewer.requireMember();
            snapshot.setMe(Members.shown(state, member));
            for (ChannelAccess seen : views.of(viewer, head).getChannelsList()) {
                snapshot.addChannels(Channels.row(state, seen.getChannelId())
                                .orEmpty()
                                .getChannel())
                        .addReadStates(Unread.readState(state, member, seen.getChannelId(), seen.getStartSeq()));
            }
        }
        return snapshot.build();
    }

    private static GetStateResponse commonPart(TenantState state) {
        ListMembersResponse members = MemberReads.list(state, ListMembersRequest.getDefaultInstance());
        return GetStateResponse.newBuilder()
                .setChannelMode(Channels.mode(state))
                .addAllRoles(Roles.all(state))
                .addAllMembers(members.getMembersList())
                .setMembersPageToken(members.getNextPageToken())
                .build();
    }
}
