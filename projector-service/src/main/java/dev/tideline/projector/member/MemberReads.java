package dev.tideline.projector.member;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.Names;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.visibility.Sight;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.ListChannelMembersRequest;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;
import java.util.regex.Pattern;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** Lists of members, in the order in which they joined. */
public final class MemberReads {
    private static final Pattern TOKEN = Pattern.compile("[0-9]{0,9}");

    private MemberReads() {}

    public static ListMembersResponse list(TenantState state, ListMembersRequest request) {
        Names.checkCount("ids", request.getIdsCount(), Page.MAX_ROWS);
        ImmutableRoaringBitmap members = request.getIdsCount() == 0
                ? Members.everyone(state)
                : MemberSets.of(request.getIdsList().stream()
                        .map(id -> Members.row(state, id).orEmpty().getNumber())
                        .filter(number -> number != 0)
                        .toList());
        return page(state, members, request.getPageToken(), request.getLimit());
    }

    private static ListMembersResponse page(
            TenantState state, ImmutableRoaringBitmap members, String token, int requestedLimit) {
        int limit = Page.limit(requestedLimit);
        if (!TOKEN.matcher(token).matches()) {
            throw Names.wrong("page_token", "a next_page_token", token);
        }
        PeekableIntIterator numbers = members.getIntIterator();
        numbers.advanceIfNeeded(token.isEmpty() ? 0 : Integer.parseInt(token));
        ListMembersResponse.Builder page = ListMembersResponse.newBuilder();
        while (numbers.hasNext() && page.getMembersCount() < limit) {
            page.addMembers(Members.shown(state, Members.numbered(state, numbers.next())));
        }
        return page.setNextPageToken(numbers.hasNext() ? Integer.toString(numbers.next()) : "")
                .build();
    }

    public static ListMembersResponse ofChannel(Viewer viewer, ListChannelMembersRequest request) {
        TenantState state = viewer.state();
        ChannelRow row = viewer.knownChannel(request.getChannelId());
        return page(
                state,
                new Sight(state, Members.everyone(state)).seers(row),
                request.getPageToken(),
                request.getLimit());
    }
}
