package dev.tideline.projector.visibility;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.Reader;
import dev.tideline.internal.ChannelAccess;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.Cohort;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.MembershipRow;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.storage.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The channels that one member sees, and the seq at which its access to each starts. */
public final class MemberChannels {
    private final TenantState state;
    private final MemberRow member;
    private final Sight sight;
    private final Slot<MembershipRow> memberships;

    public MemberChannels(TenantState state, MemberRow member) {
        this.state = state;
        this.member = member;
        sight = Sight.of(state, member.getNumber());
        memberships = Channels.memberships(state, member.getNumber());
    }

    /** Oldest first, and then the DMs. */
    public List<ChannelAccess> all() {
        List<String> ids = Channels.directory(state).getChannelIdsList();
        // One scan is cheaper than a look-up for each, unless it wades through the memberships of deleted channels.
        Map<String, MembershipRow> scanned = new HashMap<>();
        int most = 2 * ids.size() + 1;
        membershipsOf(Channels.CHANNEL).scan(Key.ROOT, (key, membership) -> {
            scanned.put(membership.getChannelId(), membership);
            return scanned.size() < most;
        });
        List<ChannelAccess> seen = new ArrayList<>();
        for (String id : ids) {
            MembershipRow membership = scanned.size() < most
                    ? scanned.getOrDefault(id, MembershipRow.getDefaultInstance())
                    : memberships.at(id).orEmpty();
            addIfSeen(seen, id, membership);
        }
        membershipsOf(Channels.DM).forEach(membership -> addIfSeen(seen, membership.getChannelId(), membership));
        return seen;
    }

    /** The id of the member's DM that follows a channel's in the order of {@link #all}; null after the last. */
    public @Nullable String dmAfter(String id) {
        Map.Entry<Key, MembershipRow> next = membershipsOf(Channels.DM)
                .first(id.isEmpty() ? Key.ROOT : memberships.at(id).key().next());
        return next == null ? null : next.getValue().getChannelId();
    }

    /** {@link Reader#NO_ACCESS} if the member does not see the channel. */
    public long accessStart(String id) {
        return accessStart(id, memberships.at(id).orEmpty());
    }

    /** The latest of the member's joining and its gains of sight. Seqs only grow, so stale gains need no removal. */
    private long accessStart(String id, MembershipRow membership) {
        ChannelRow row = Channels.row(state, id).find();
        if (row == null || sight.seers(row).isEmpty()) {
            return Reader.NO_ACCESS;
        }
        long start = Math.max(member.getJoinedSeq(), membership.getStartSeq());
        for (Cohort cohort : row.getCohortsList()) {
            if (cohort.getStartSeq() > start
                    && MemberSets.read(cohort.getMembers()).contains(member.getNumber())) {
                return cohort.getStartSeq();
            }
        }
        return start;
    }

    private void addIfSeen(List<ChannelAccess> seen, String id, MembershipRow membership) {
        long start = accessStart(id, membership);
        if (start != Reader.NO_ACCESS) {
            seen.add(ChannelAccess.newBuilder()
                    .setChannelId(id)
                    .setStartSeq(start)
                    .build());
        }
    }

    private Slot<MembershipRow> membershipsOf(char kind) {
        return memberships.moved(memberships.key().tag(kind));
    }
}
