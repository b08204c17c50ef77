package dev.tideline.projector.channel;

import dev.tideline.internal.ChannelAccess;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.Cohort;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.PlaceRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.MemberSets;
import dev.tideline.runtime.event.Reader;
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
    private final Slot<PlaceRow> places;

    public MemberChannels(TenantState state, MemberRow member) {
        this.state = state;
        this.member = member;
        sight = Sight.of(state, member.getNumber());
        places = Channels.places(state, member.getNumber());
    }

    /** Oldest first, and then the DMs. */
    public List<ChannelAccess> all() {
        List<String> ids = Channels.directory(state).getChannelIdsList();
        // One scan is cheaper than a look-up for each, unless it wades through the places of deleted channels.
        Map<String, PlaceRow> scanned = new HashMap<>();
        int most = 2 * ids.size() + 1;
        placesOf(Channels.CHANNEL).scan(Key.ROOT, (key, place) -> {
            scanned.put(place.getChannelId(), place);
            return scanned.size() < most;
        });
        List<ChannelAccess> seen = new ArrayList<>();
        for (String id : ids) {
            PlaceRow place = scanned.size() < most
                    ? scanned.getOrDefault(id, PlaceRow.getDefaultInstance())
                    : places.at(id).orEmpty();
            addIfSeen(seen, id, place);
        }
        placesOf(Channels.DM).forEach(place -> addIfSeen(seen, place.getChannelId(), place));
        return seen;
    }

    /** The id of the member's DM that follows a channel's in the order of {@link #all}; null after the last. */
    public @Nullable String dmAfter(String id) {
        Map.Entry<Key, PlaceRow> next = placesOf(Channels.DM)
                .first(id.isEmpty() ? Key.ROOT : places.at(id).key().next());
        return next == null ? null : next.getValue().getChannelId();
    }

    /** {@link Reader#NO_ACCESS} if the member does not see the channel. */
    public long accessStart(String id) {
        return accessStart(id, places.at(id).orEmpty());
    }

    /** The latest of the member's joining and its gains of sight. Seqs only grow, so stale gains need no removal. */
    private long accessStart(String id, PlaceRow place) {
        ChannelRow row = Channels.row(state, id).find();
        if (row == null || sight.seers(row).isEmpty()) {
            return Reader.NO_ACCESS;
        }
        long start = Math.max(member.getJoinedSeq(), place.getStartSeq());
        for (Cohort cohort : row.getCohortsList()) {
            if (cohort.getStartSeq() > start
                    && MemberSets.read(cohort.getMembers()).contains(member.getNumber())) {
                return cohort.getStartSeq();
            }
        }
        return start;
    }

    private void addIfSeen(List<ChannelAccess> seen, String id, PlaceRow place) {
        long start = accessStart(id, place);
        if (start != Reader.NO_ACCESS) {
            seen.add(ChannelAccess.newBuilder()
                    .setChannelId(id)
                    .setStartSeq(start)
                    .build());
        }
    }

    private Slot<PlaceRow> placesOf(char kind) {
        return places.moved(places.key().tag(kind));
    }
}
