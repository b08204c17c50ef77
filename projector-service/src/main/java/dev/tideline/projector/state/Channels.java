package dev.tideline.projector.state;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.Cohort;
import dev.tideline.projector.rows.DirectoryRow;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.MembershipRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelChange;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.Envelope;
import java.util.List;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** The rows about channels, and the events that change them. */
public final class Channels {
    // What the ids of each kind start with.
    public static final char CHANNEL = 'c';
    public static final char DM = 'd';

    /** The most people in a DM, and the most members whose gain of sight is ever written member by member. */
    public static final int FEW = 50;

    /** While a channel has fewer cohorts than this, even a small group becomes one, which is a single row to write. */
    private static final int FEW_COHORTS = 8;

    private static final Table<ChannelRow> CHANNELS = Table.cached('c', ChannelRow.getDefaultInstance());
    private static final Table<DirectoryRow> DIRECTORY = Table.cached('d', DirectoryRow.getDefaultInstance());
    private static final Table<IdRow> DMS = Table.uncached('D', IdRow.getDefaultInstance());
    private static final Table<MembershipRow> MEMBERSHIPS = Table.cached('p', MembershipRow.getDefaultInstance());

    private Channels() {}

    public static Slot<ChannelRow> row(TenantState state, String id) {
        return rows(state).at(id);
    }

    public static Slot<ChannelRow> rows(TenantState state) {
        return state.in(CHANNELS);
    }

    public static DirectoryRow directory(TenantState state) {
        return state.in(DIRECTORY).orEmpty();
    }

    /** Every channel but DMs, oldest first. */
    public static List<String> listedIds(TenantState state) {
        return directory(state).getChannelIdsList();
    }

    public static ChannelMode mode(TenantState state) {
        return directory(state).getOptIn() ? ChannelMode.CHANNEL_MODE_OPT_IN : ChannelMode.CHANNEL_MODE_ROLES;
    }

    public static Slot<IdRow> dm(TenantState state, List<String> sortedPeople) {
        return state.in(DMS).at(String.join(" ", sortedPeople));
    }

    public static Slot<MembershipRow> memberships(TenantState state, int memberNumber) {
        return state.in(MEMBERSHIPS).at(memberNumber);
    }

    public static ChannelRow changed(ChannelRow row, ChannelChange change) {
        return row.toBuilder()
                .setChannel(change.getChannel())
                .setInvited(MemberSets.without(
                        MemberSets.with(row.getInvited(), change.getInvitedList()), change.getRemovedList()))
                .setJoined(MemberSets.without(
                        MemberSets.with(row.getJoined(), change.getJoinedList()), change.getRemovedList()))
                .build();
    }

    public static void applyChange(Edit edit, Envelope event) {
        Channel channel = event.getChannel().getChannel();
        if (event.getChannel().getDestroyed()) {
            destroy(edit, channel.getId());
            return;
        }
        Slot<ChannelRow> slot = row(edit.state(), channel.getId());
        ChannelRow before = slot.find();
        ChannelRow after =
                changed(before == null ? create(edit, channel, event.getAtMs()) : before, event.getChannel());
        if (OwnType.of(event.getType()) == OwnType.CHANNEL_CREATED) {
            after = startAccess(edit, after, MemberSets.read(event.getAudience().getMemberNumbers()), event.getSeq());
        }
        if (!channel.getDm() && (before == null || !before.getChannel().equals(channel))) {
            ChannelQuotas.ofTenant(edit.state())
                    .add(
                            edit,
                            channel.getSerializedSize()
                                    - (before == null ? 0 : before.getChannel().getSerializedSize()));
        }
        if (!after.equals(before)) {
            edit.put(slot, after);
        }
    }

    public static void applyMode(Edit edit, Envelope event) {
        boolean optIn = event.getChannelMode() == ChannelMode.CHANNEL_MODE_OPT_IN;
        edit.put(
                edit.state().in(DIRECTORY),
                directory(edit.state()).toBuilder().setOptIn(optIn).build());
    }

    private static ChannelRow create(Edit edit, Channel channel, long atMs) {
        TenantState state = edit.state();
        if (channel.getDm()) {
            edit.put(
                    dm(state, channel.getMemberIdsList()),
                    IdRow.newBuilder().setId(channel.getId()).build());
        } else {
            edit.put(
                    state.in(DIRECTORY),
                    directory(state).toBuilder().addChannelIds(channel.getId()).build());
        }
        return ChannelRow.newBuilder().setCreatedAtMs(atMs).build();
    }

    private static ChannelRow startAccess(Edit edit, ChannelRow row, ImmutableRoaringBitmap gainers, long seq) {
        Channel channel = row.getChannel();
        boolean fitsACohort = !channel.getDm() && row.getCohortsCount() < FEW_COHORTS;
        if (gainers.getCardinality() <= (fitsACohort ? 1 : FEW)) {
            MembershipRow membership = MembershipRow.newBuilder()
                    .setChannelId(channel.getId())
                    .setStartSeq(seq)
                    .setDm(channel.getDm())
                    .build();
            for (int number : gainers) {
                edit.put(memberships(edit.state(), number).at(channel.getId()), membership);
                if (channel.getDm()) {
                    ChannelQuotas.ofDms(edit.state(), number).add(edit, ChannelQuotas.sizeOfDm(channel));
                }
            }
            return row;
        }
        ChannelRow.Builder next = row.toBuilder().clearCohorts();
        for (Cohort cohort : row.getCohortsList()) {
            ImmutableRoaringBitmap rest = ImmutableRoaringBitmap.andNot(MemberSets.read(cohort.getMembers()), gainers);
            if (!rest.isEmpty()) {
                next.addCohorts(cohort.toBuilder().setMembers(MemberSets.write(rest)));
            }
        }
        return next.addCohorts(Cohort.newBuilder().setStartSeq(seq).setMembers(MemberSets.write(gainers)))
                .build();
    }

    private static void destroy(Edit edit, String id) {
        TenantState state = edit.state();
        DirectoryRow directory = directory(state);
        List<String> rest = directory.getChannelIdsList().stream()
                .filter(other -> !other.equals(id))
                .toList();
        edit.put(
                state.in(DIRECTORY),
                directory.toBuilder().clearChannelIds().addAllChannelIds(rest).build());
        ChannelQuotas.ofTenant(state)
                .add(edit, -row(state, id).orEmpty().getChannel().getSerializedSize());
        edit.delete(row(state, id));
        edit.abandon(contents(state, id).space());
    }

    /** Where a channel's messages, reactions and counts lie, so that they can be abandoned as one. */
    public static TenantState contents(TenantState state, String id) {
        return new TenantState(state.snapshot(), state.space().tag('/').plus(id));
    }
}
