package dev.tideline.projector.channel;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.ChannelQuotas;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.step.SentFields;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.visibility.Sight;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelChange;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.JoinChannelRequest;
import dev.tideline.v1.LeaveChannelRequest;
import dev.tideline.v1.OpenDmRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.SetChannelAccessRequest;
import dev.tideline.v1.SetChannelModeRequest;
import dev.tideline.v1.UpdateChannelRequest;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** Creating and managing channels, DMs, joins and the channel mode. */
public final class ChannelDecisions {
    private static final int MAX_CHANNELS = 10_000;
    private static final List<String> INVITATIONS = List.of("member_ids");

    private ChannelDecisions() {}

    public static OperationResponse.Builder create(Step step, CreateChannelRequest request) {
        step.viewer().requireModerator();
        if (Channels.directory(step.state()).getChannelIdsCount() >= MAX_CHANNELS) {
            throw Code.FAILED_PRECONDITION.because("a tenant may have at most 10,000 channels");
        }
        Channel channel = Channel.newBuilder()
                .setId(step.newId(Channels.CHANNEL))
                .setName(request.getName())
                .setTopic(request.getTopic())
                .setPrivate(request.getPrivate())
                .addAllRoleIds(Roles.checked(step.state(), request.getRoleIdsList()))
                .build();
        ChannelQuotas.ofTenant(step.state()).checkRoom(channel.getSerializedSize());
        return withNumbers(step, request.getMemberIdsList(), numbers -> {
            ChannelChange.Builder change = changeOf(channel).addAllInvited(numbers);
            if (step.viewer().isMember()) {
                change.addInvited(step.viewer().memberNumber());
            }
            SightChanges.ofChannel(step, null, change.build(), List.of());
            return Step.response().setChannel(channel);
        });
    }

    public static OperationResponse.Builder update(Step step, UpdateChannelRequest request) {
        ChannelRow row = managed(step.viewer(), request.getId());
        Channel before = row.getChannel();
        Channel after = before.toBuilder()
                .setName(request.hasName() ? request.getName() : before.getName())
                .setTopic(request.hasTopic() ? request.getTopic() : before.getTopic())
                .build();
        return replace(step, row, after, SentFields.of(request));
    }

    public static OperationResponse.Builder setAccess(Step step, SetChannelAccessRequest request) {
        ChannelRow row = managed(step.viewer(), request.getId());
        List<String> roleIds = Roles.checked(step.state(), request.getRoleIdsList());
        Channel.Builder after = row.getChannel().toBuilder().setPrivate(request.getPrivate());
        if (!Roles.areSame(roleIds, after.getRoleIdsList())) {
            after.clearRoleIds().addAllRoleIds(roleIds);
        }
        return replace(step, row, after.build(), List.of("private", "role_ids"));
    }

    public static OperationResponse.Builder addMembers(Step step, AddChannelMembersRequest request) {
        ChannelRow row = managed(step.viewer(), request.getChannelId());
        return withNumbers(step, request.getMemberIdsList(), numbers -> invite(step, row, numbers));
    }

    public static OperationResponse.Builder removeMembers(Step step, RemoveChannelMembersRequest request) {
        ChannelRow row = managed(step.viewer(), request.getChannelId());
        return withNumbers(step, request.getMemberIdsList(), numbers -> remove(step, row, numbers));
    }

    public static OperationResponse.Builder delete(Step step, DeleteChannelRequest request) {
        SightChanges.ofDeletion(step, managed(step.viewer(), request.getId()));
        return Step.response();
    }

    public static OperationResponse.Builder openDm(Step step, OpenDmRequest request) {
        String self = step.viewer().requireMember().getMember().getId();
        List<String> people = Stream.concat(Stream.of(self), request.getMemberIdsList().stream())
                .distinct()
                .sorted()
                .toList();
        if (people.size() < 2 || people.size() > Channels.FEW) {
            throw Refusal.invalid("member_ids must name from 1 to " + (Channels.FEW - 1) + " other members");
        }
        List<Integer> numbers = people.stream()
                .map(id -> Members.require(step.state(), id).getNumber())
                .toList();
        ChannelRow row = Channels.row(
                        step.state(),
                        Channels.dm(step.state(), people).orEmpty().getId())
                .find();
        if (row != null) {
            return invite(step, row, numbers).setChannel(row.getChannel());
        }
        Channel channel = Channel.newBuilder()
                .setId(step.newId(Channels.DM))
                .setPrivate(true)
                .setDm(true)
                .addAllMemberIds(people)
                .build();
        numbers.forEach(number -> ChannelQuotas.ofDms(step.state(), number).checkRoom(ChannelQuotas.sizeOfDm(channel)));
        SightChanges.ofChannel(
                step, null, changeOf(channel).addAllInvited(numbers).build(), List.of());
        return Step.response().setChannel(channel);
    }

    public static OperationResponse.Builder join(Step step, JoinChannelRequest request) {
        ChannelRow row = joinable(step.viewer(), request.getChannelId());
        int number = step.viewer().memberNumber();
        if (!invitedOrJoined(row).contains(number)) {
            SightChanges.ofChannel(
                    step, row, changeOf(row.getChannel()).addJoined(number).build(), List.of());
        }
        return Step.response();
    }

    public static OperationResponse.Builder leave(Step step, LeaveChannelRequest request) {
        return remove(
                step,
                joinable(step.viewer(), request.getChannelId()),
                List.of(step.viewer().memberNumber()));
    }

    public static OperationResponse.Builder setMode(Step step, SetChannelModeRequest request) {
        step.viewer().requireAdmin();
        if (request.getMode() != Channels.mode(step.state())) {
            SightChanges.causedBy(
                    step,
                    step.event(OwnType.CHANNEL_MODE_CHANGED.typeName(), Audiences.EVERYONE)
                            .addChangedFields("mode")
                            .setChannelMode(request.getMode()),
                    0,
                    List.of());
        }
        return Step.response();
    }

    private static ChannelRow managed(Viewer viewer, String id) {
        ChannelRow row = notDm(viewer.knownChannel(id));
        viewer.requireModerator();
        return row;
    }

    private static ChannelRow joinable(Viewer viewer, String id) {
        int number = viewer.requireMember().getNumber();
        ChannelRow row = Channels.row(viewer.state(), id).find();
        if (row == null || Sight.of(viewer.state(), number).allowed(row).isEmpty()) {
            throw Hidden.notFound("channel", id, row != null);
        }
        return notDm(row);
    }

    private static ChannelRow notDm(ChannelRow row) {
        if (row.getChannel().getDm()) {
            throw Code.FAILED_PRECONDITION.because("a DM cannot be managed, joined or left");
        }
        return row;
    }

    private static OperationResponse.Builder replace(
            Step step, ChannelRow row, Channel after, List<String> changedFields) {
        if (!after.equals(row.getChannel())) {
            ChannelQuotas.ofTenant(step.state())
                    .checkRoom(after.getSerializedSize() - row.getChannel().getSerializedSize());
            SightChanges.ofChannel(step, row, changeOf(after).build(), changedFields);
        }
        return Step.response().setChannel(after);
    }

    /** Looks the members up, in slices if they are many, and then decides with their distinct numbers. */
    private static OperationResponse.Builder withNumbers(
            Step step, List<String> ids, Function<List<Integer>, OperationResponse.Builder> decision) {
        Progress.MemberLookup.Builder found = step.resumed().getMemberLookup().toBuilder();
        while (found.getNumbersCount() < ids.size()) {
            found.addNumbers(Members.require(step.state(), ids.get(found.getNumbersCount()))
                    .getNumber());
            if (step.isSpent() && found.getNumbersCount() < ids.size()) {
                step.suspend(Progress.newBuilder().setMemberLookup(found));
                return Step.response();
            }
        }
        return decision.apply(found.getNumbersList().stream().distinct().toList());
    }

    private static OperationResponse.Builder invite(Step step, ChannelRow row, List<Integer> numbers) {
        ImmutableRoaringBitmap already = MemberSets.read(row.getInvited());
        List<Integer> invited =
                numbers.stream().filter(number -> !already.contains(number)).toList();
        if (!invited.isEmpty()) {
            SightChanges.ofChannel(
                    step, row, changeOf(row.getChannel()).addAllInvited(invited).build(), INVITATIONS);
        }
        return Step.response();
    }

    private static OperationResponse.Builder remove(Step step, ChannelRow row, List<Integer> numbers) {
        List<Integer> removed =
                numbers.stream().filter(invitedOrJoined(row)::contains).toList();
        if (!removed.isEmpty()) {
            boolean uninvites = removed.stream().anyMatch(MemberSets.read(row.getInvited())::contains);
            SightChanges.ofChannel(
                    step,
                    row,
                    changeOf(row.getChannel()).addAllRemoved(removed).build(),
                    uninvites ? INVITATIONS : List.of());
        }
        return Step.response();
    }

    private static ImmutableRoaringBitmap invitedOrJoined(ChannelRow row) {
        return ImmutableRoaringBitmap.or(MemberSets.read(row.getInvited()), MemberSets.read(row.getJoined()));
    }

    private static ChannelChange.Builder changeOf(Channel channel) {
        return ChannelChange.newBuilder().setChannel(channel);
    }
}
