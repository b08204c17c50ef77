package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import dev.tideline.internal.Query;
import dev.tideline.internal.View;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.visibility.MemberChannels;
import dev.tideline.projector.visibility.Viewer;
import org.jspecify.annotations.Nullable;

/** Each member's grants and channels, remembered for the feed, streams and GetState alike. */
final class Views {
    private static final int QUERY_BYTES = 600;
    private static final int DECODED_TO_ENCODED = 6;

    private final AccessCache<MemberKey, Known> byMember;

    /** The queries whose caller and filters have passed. */
    private final AccessCache<Query, MemberKey> admitted;

    private record MemberKey(String tenant, int number) {}

    private record Known(View view, ByteString encoded) {}

    Views(long cacheBytes) {
        byMember = new AccessCache<>(
                cacheBytes * 7 / 8,
                known -> DECODED_TO_ENCODED * known.encoded().size());
        admitted = new AccessCache<>(cacheBytes / 8, member -> QUERY_BYTES);
    }

    View of(Viewer viewer, HeadRow head) {
        return byMember.get(keyOf(viewer, head), head, () -> {
                    View view = read(viewer);
                    return new Known(view, view.toByteString());
                })
                .view();
    }

    View answer(Viewer viewer, HeadRow head, Query query) {
        var unused = admitted.get(query, head, () -> {
            ScopeAccess.checkFilters(
                    viewer, query.getView().getWorkspaceId(), query.getView().getBrandId());
            return keyOf(viewer, head);
        });
        return of(viewer, head);
    }

    /** What {@link #answer} gave, encoded, if that still holds. It reads no row. */
    @Nullable
    ByteString recall(HeadRow head, Query query) {
        MemberKey member = admitted.find(query, head);
        Known known = member == null ? null : byMember.find(member, head);
        return known == null ? null : known.encoded();
    }

    private static MemberKey keyOf(Viewer viewer, HeadRow head) {
        return new MemberKey(head.getTenant(), viewer.memberNumber());
    }

    private static View read(Viewer viewer) {
        if (!viewer.isMember()) {
            return View.getDefaultInstance();
        }
        MemberRow member = viewer.requireMember();
        View.Builder view = View.newBuilder()
                .setMemberNumber(member.getNumber())
                .setJoinedSeq(member.getJoinedSeq())
                .setRejoinedSeq(member.getRejoined() ? member.getJoinedSeq() : 0)
                .addAllChannels(new MemberChannels(viewer.state(), member).all());
        Scopes.grants(viewer.state(), member.getNumber()).forEach(grant -> {
            if (grant.getBrandId().isEmpty()) {
                view.addWorkspaceIds(grant.getWorkspaceId());
            } else {
                view.addBrandIds(grant.getBrandId());
            }
        });
        return view.build();
    }
}
