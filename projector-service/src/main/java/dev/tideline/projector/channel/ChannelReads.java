package dev.tideline.projector.channel;

import dev.tideline.projector.member.MemberReads;
import dev.tideline.projector.member.Members;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.step.Viewer;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ListChannelMembersRequest;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.ListChannelsResponse;
import dev.tideline.v1.ListMembersResponse;

/** Lists of channels and of their members. */
public final class ChannelReads {
    private ChannelReads() {}

    public static ListChannelsResponse list(Viewer viewer, ListChannelsRequest request) {
        Slot<ChannelRow> rows = Channels.rows(viewer.state());
        Page<Channel> page = new Page<>(rows.key(), request.getPageToken(), Page.limit(request.getLimit()));
        // The ids of DMs start with another letter, so the scan never meets them.
        rows.moved(rows.key().tag('c'))
                .scan(
                        page.from(),
                        (key, row) -> !(viewer.isAdmin() || Sight.isAllowed(viewer.state(), row, viewer.memberNumber()))
                                || page.offer(key, row.getChannel()));
        return ListChannelsResponse.newBuilder()
                .addAllChannels(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }

    public static ListMembersResponse members(Viewer viewer, ListChannelMembersRequest request) {
        TenantState state = viewer.state();
        ChannelRow row = ChannelDecisions.known(viewer, request.getChannelId());
        return MemberReads.page(
                state, Sight.seers(state, row, Members.everyone(state)), request.getPageToken(), request.getLimit());
    }
}
