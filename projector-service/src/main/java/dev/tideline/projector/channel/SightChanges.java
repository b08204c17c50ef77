package dev.tideline.projector.channel;

import dev.tideline.projector.member.Members;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.step.Audiences;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.step.TenantState;
import dev.tideline.runtime.event.OwnType;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelChange;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** Tells each member of a change in its sight: those who lost a channel, then those who keep it, then those who gained it. */
public final class SightChanges {
    private static final ImmutableRoaringBitmap NOBODY = new MutableRoaringBitmap();

    private SightChanges() {}

    /** Emits an event that changes roles or the mode, then what follows from it for these members and channels. */
    public static void causedBy(
            Step step, Envelope.Builder cause, ImmutableRoaringBitmap members, Predicate<Channel> affected) {
        TenantState state = step.state();
        List<ChannelRow> channels = Channels.listed(state)
                .filter(row -> affected.test(row.getChannel()))
                .toList();
        List<ImmutableRoaringBitmap> before =
                channels.stream().map(row -> Sight.seers(state, row, members)).toList();
        step.emit(cause);
        for (int index = 0; index < channels.size(); index++) {
            Channel old = channels.get(index).getChannel();
            ChannelRow row = Channels.row(state, old.getId()).orEmpty();
            ChannelChange change =
                    ChannelChange.newBuilder().setChannel(row.getChannel()).build();
            List<String> changedFields = old.equals(row.getChannel()) ? List.of() : List.of("role_ids");
            announce(step, change, before.get(index), Sight.seers(state, row, members), changedFields);
        }
    }

    /**
     * Emits a change to one channel, which must change something.
     *
     * @param changedFields what those who keep the channel are told of; none when only joins changed
     */
    static void ofChannel(Step step, @Nullable ChannelRow row, ChannelChange change, List<String> changedFields) {
        TenantState state = step.state();
        ImmutableRoaringBitmap everyone = Members.everyone(state);
        ImmutableRoaringBitmap before = row == null ? NOBODY : Sight.seers(state, row, everyone);
        ChannelRow next = Channels.changed(Objects.requireNonNullElse(row, ChannelRow.getDefaultInstance()), change);
        long head = step.head();
        announce(step, change, before, Sight.seers(state, next, everyone), changedFields);
        if (step.head() == head) {
            // Nobody is told, but every change of state is an event.
            String id = change.getChannel().getId();
            step.emit(step.event(
                            row == null ? OwnType.CHANNEL_CREATED : OwnType.CHANNEL_UPDATED,
                            Audiences.subset(id, NOBODY),
                            id)
                    .setChannel(change));
        }
    }

    static void ofDeletion(Step step, ChannelRow row) {
        String id = row.getChannel().getId();
        ImmutableRoaringBitmap seers = Sight.seers(step.state(), row, Members.everyone(step.state()));
        step.emit(step.event(OwnType.CHANNEL_DELETED, Audiences.leavers(id, seers), id)
                .setChannel(
                        ChannelChange.newBuilder().setChannel(row.getChannel()).setDestroyed(true))
                .setErasure(
                        Erasure.newBuilder().setSinceMs(row.getCreatedAtMs()).setChannelId(id)));
    }

    private static void announce(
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
    }
}
