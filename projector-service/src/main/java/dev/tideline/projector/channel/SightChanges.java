package dev.tideline.projector.channel;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.DirectoryRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.rows.RoleRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.visibility.Sight;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelChange;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** Tells each member of a change in its sight: those who lost a channel, then those who keep it, then those who gained it. */
public final class SightChanges {
    private static final ImmutableRoaringBitmap NOBODY = new MutableRoaringBitmap();

    private SightChanges() {}

    /**
     * Emits an event that changes the mode or who holds some roles, then what follows from it.
     *
     * @param memberNumber the one member whom it concerns, or 0 for all
     * @param roleIds the roles whose holders it changes
     */
    public static void causedBy(Step step, Envelope.Builder cause, int memberNumber, List<String> roleIds) {
        TenantState state = step.state();
        ImmutableRoaringBitmap among = among(state, memberNumber);
        Progress.SightChange.Builder change = Progress.SightChange.newBuilder()
                .setMemberNumber(memberNumber)
                .setWasOptIn(Channels.directory(state).getOptIn());
        for (String id : roleIds) {
            change.addFormerRoles(RoleRow.newBuilder()
                    .setRole(Role.newBuilder().setId(id))
                    .setHolders(MemberSets.write(
                            ImmutableRoaringBitmap.and(among, MemberSets.read(Roles.holders(state, id))))));
        }
        step.emit(cause);
        announce(step, change.build());
    }

    /** Goes through the channels for as long as the budget lasts. */
    public static void announce(Step step, Progress.SightChange change) {
        TenantState state = step.state();
        DirectoryRow directory = Channels.directory(state);
        ImmutableRoaringBitmap among = among(state, change.getMemberNumber());
        Sight before = new Sight(state, among, change.getWasOptIn(), change.getFormerRolesList());
        Sight after = new Sight(state, among);
        Set<String> roleIds = change.getFormerRolesList().stream()
                .map(role -> role.getRole().getId())
                .collect(Collectors.toSet());
        Set<String> deleted =
                roleIds.stream().filter(id -> !Roles.exists(state, id)).collect(Collectors.toSet());
        for (int index = change.getNextChannel(); index < directory.getChannelIdsCount(); index++) {
            if (step.isSpent() && index > change.getNextChannel()) {
                step.suspend(
                        Progress.newBuilder().setSightChange(change.toBuilder().setNextChannel(index)));
                return;
            }
            ChannelRow row = Channels.row(state, directory.getChannelIds(index)).orEmpty();
            Channel old = row.getChannel();
            if (change.getWasOptIn() != directory.getOptIn() || !Collections.disjoint(roleIds, old.getRoleIdsList())) {
                Channel channel = withoutRoles(old, deleted);
                boolean changed = channel.getRoleIdsCount() < old.getRoleIdsCount();
                ChannelChange detail =
                        ChannelChange.newBuilder().setChannel(channel).build();
                boolean told = announce(
                        step, detail, before.seers(row), after.seers(row), changed ? List.of("role_ids") : List.of());
                if (changed && !told) {
                    tellNobody(step, OwnType.CHANNEL_UPDATED, detail);
                }
            }
        }
    }

    /**
     * Emits a change to one channel, which must change something.
     *
     * @param changedFields what those who keep the channel are told of; none when only joins changed
     */
    static void ofChannel(Step step, @Nullable ChannelRow row, ChannelChange change, List<String> changedFields) {
        TenantState state = step.state();
        Sight sight = new Sight(state, Members.everyone(state));
        ImmutableRoaringBitmap before = row == null ? NOBODY : sight.seers(row);
        ChannelRow next = Channels.changed(Objects.requireNonNullElse(row, ChannelRow.getDefaultInstance()), change);
        if (!announce(step, change, before, sight.seers(next), changedFields)) {
            tellNobody(step, row == null ? OwnType.CHANNEL_CREATED : OwnType.CHANNEL_UPDATED, change);
        }
    }

    static void ofDeletion(Step step, ChannelRow row) {
        String id = row.getChannel().getId();
        ImmutableRoaringBitmap seers = new Sight(step.state(), Members.everyone(step.state())).seers(row);
        step.emit(step.event(OwnType.CHANNEL_DELETED, Audiences.leavers(id, seers), id)
                .setChannel(
                        ChannelChange.newBuilder().setChannel(row.getChannel()).setDestroyed(true))
                .setErasure(
                        Erasure.newBuilder().setSinceMs(row.getCreatedAtMs()).setChannelId(id)));
    }

    private static ImmutableRoaringBitmap among(TenantState state, int memberNumber) {
        return memberNumber == 0 ? Members.everyone(state) : MutableRoaringBitmap.bitmapOf(memberNumber);
    }

    private static Channel withoutRoles(Channel channel, Set<String> roleIds) {
        return roleIds.isEmpty()
                ? channel
                : channel.toBuilder()
                        .clearRoleIds()
                        .addAllRoleIds(channel.getRoleIdsList().stream()
                                .filter(id -> !roleIds.contains(id))
                                .toList())
                        .build();
    }

    /** Every change of state is an event, even one that nobody sees. */
    private static void tellNobody(Step step, OwnType type, ChannelChange change) {
        String id = change.getChannel().getId();
        step.emit(step.event(type, Audiences.subset(id, NOBODY), id).setChannel(change));
    }

    /** Tells whether there was anyone to tell. */
    private static boolean announce(
            Step step,
            ChannelChange change,
            ImmutableRoaringBitmap before,
            ImmutableRoaringBitmap after,
            List<String> changedFields) {
        String id = change.getChannel().getId();
        ImmutableRoaringBitmap lost = ImmutableRoaringBitmap.andNot(before, after);
        ImmutableRoaringBitmap gained = ImmutableRoaringBitmap.andNot(after, before);
        List<Envelope.Builder> events = new ArrayList<>();
        if (!lost.isEmpty()) {
            events.add(step.event(OwnType.CHANNEL_DELETED, Audiences.leavers(id, lost), id));
        }
        if (!changedFields.isEmpty() && ImmutableRoaringBitmap.intersects(before, after)) {
            // Those who gain the channel do not get this: their access starts after it.
            events.add(step.event(OwnType.CHANNEL_UPDATED, Audiences.channel(id), id)
                    .addAllChangedFields(changedFields));
        }
        if (!gained.isEmpty()) {
            events.add(step.event(OwnType.CHANNEL_CREATED, Audiences.subset(id, gained), id));
        }
        ChannelChange withoutLists =
                ChannelChange.newBuilder().setChannel(change.getChannel()).build();
        for (int index = 0; index < events.size(); index++) {
            step.emit(events.get(index).setChannel(index == 0 ? change : withoutLists));
        }
        return !events.isEmpty();
    }
}
