package dev.tideline.projector.channel;

import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Sight;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.ListChannelsResponse;

/** Lists of channels. */
public final class ChannelReads {
    private ChannelReads() {}

    public static ListChannelsResponse list(Viewer viewer, ListChannelsRequest request) {
        Slot<ChannelRow> rows = Channels.rows(viewer.state());
        Page<Channel> page = new Page<>(rows, request.getPageToken(), Page.limit(request.getLimit()));
        Sight sight = Sight.of(viewer.state(), viewer.memberNumber());
        rows.moved(rows.key().tag(Channels.CHANNEL))
                .scan(
                        page.from(),
                        (key, row) -> (viewer.isAdmin() || !sight.allowed(row).isEmpty())
                                ? page.offer(key, row.getChannel())
                                : page.skip(key));
        return ListChannelsResponse.newBuilder()
                .addAllChannels(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }
}
