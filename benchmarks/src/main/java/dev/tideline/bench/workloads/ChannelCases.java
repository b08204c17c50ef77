package dev.tideline.bench.workloads;

import static dev.tideline.bench.workloads.CallCase.large;
import static dev.tideline.bench.workloads.CallCase.small;
import static dev.tideline.bench.workloads.OperationCases.about;
import static dev.tideline.bench.workloads.OperationCases.asStaff;
import static dev.tideline.bench.workloads.OperationCases.staff;

import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.workloads.OperationCases.About;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.AddReactionRequest;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.EditMessageRequest;
import dev.tideline.v1.JoinChannelRequest;
import dev.tideline.v1.LeaveChannelRequest;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.OpenDmRequest;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.RemoveReactionRequest;
import dev.tideline.v1.SetChannelAccessRequest;
import dev.tideline.v1.SetChannelModeRequest;
import dev.tideline.v1.UpdateChannelRequest;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The methods of OperationService about channels and messages. */
final class ChannelCases {
    private ChannelCases() {}

    static List<CallCase> all() {
        return Stream.concat(channels().stream(), messages().stream()).toList();
    }

    private static List<CallCase> channels() {
        Function<Stage, List<String>> channels = stage -> stage.tenant.addChannels(stage.calls);
        return List.of(
                staff("CreateChannel", i -> CreateChannelRequest.newBuilder().setName("new-" + i)),
                large("CreateChannel, 1,000 invited", stage -> {
                    List<String> invited = stage.members(1_000);
                    return stage.asStaff(i -> CreateChannelRequest.newBuilder()
                            .setName("new-" + i)
                            .setPrivate(true)
                            .addAllMemberIds(invited));
                }),
                about(
                        "UpdateChannel",
                        channels,
                        id -> UpdateChannelRequest.newBuilder().setId(id).setTopic("Topic")),
                about(
                        "SetChannelAccess",
                        channels,
                        id -> SetChannelAccessRequest.newBuilder().setId(id).setPrivate(true)),
                small("AddChannelMembers, 1", stage -> invite(stage, channels.apply(stage), stage.members(1))),
                large("AddChannelMembers, 1,000", stage -> invite(stage, channels.apply(stage), stage.members(1_000))),
                small("RemoveChannelMembers, 1", stage -> uninvite(stage, channels.apply(stage), stage.members(1))),
                large(
                        "RemoveChannelMembers, 1,000",
                        stage -> uninvite(stage, channels.apply(stage), stage.members(1_000))),
                about(
                        "DeleteChannel",
                        channels,
                        id -> DeleteChannelRequest.newBuilder().setId(id)),
                small(
                        "OpenDm",
                        stage -> stage.asMembers(OpenDmRequest.newBuilder().addMemberIds(Tenant.memberId(0)))),
                small("JoinChannel", ChannelCases::join),
                small("LeaveChannel", stage -> {
                    stage.prepare(join(stage));
                    return stage.each(i -> stage.tenant
                            .member(i + 1)
                            .call(LeaveChannelRequest.newBuilder().setChannelId(stage.channel)));
                }),
                staff(
                        "SetChannelMode",
                        i -> SetChannelModeRequest.newBuilder()
                                .setMode(
                                        i % 2 == 0
                                                ? ChannelMode.CHANNEL_MODE_OPT_IN
                                                : ChannelMode.CHANNEL_MODE_ROLES)));
    }

    private static List<CallCase> messages() {
        About react = id -> AddReactionRequest.newBuilder().setMessageId(id).setEmoji("wave");
        return List.of(
                small(
                        "SendMessage, 100 characters",
                        stage -> stage.asMember(i -> stage.message(Events.letters(i, 100)))),
                large(
                        "SendMessage, 40,000 characters",
                        stage -> stage.asMember(i -> stage.message(Events.letters(i, 40_000)))),
                large("SendMessage, 1,000 mentions", stage -> {
                    String text = stage.members(1_000).stream()
                            .map(id -> "<@" + id + ">")
                            .collect(Collectors.joining(" "));
                    return stage.asMember(i -> stage.message(text));
                }),
                small("SendMessage, a reply", stage -> {
                    String root = stage.messages(1).get(0);
                    return stage.asMember(i -> stage.message("Reply").setThreadRootId(root));
                }),
                small("EditMessage, 100 characters", stage -> edit(stage, 100)),
                large("EditMessage, 40,000 characters", stage -> edit(stage, 40_000)),
                small(
                        "DeleteMessage",
                        stage -> asAuthor(
                                stage,
                                stage.messages(stage.calls),
                                id -> DeleteMessageRequest.newBuilder().setId(id))),
                small("AddReaction", stage -> asAuthor(stage, stage.messages(stage.calls), react)),
                small("RemoveReaction", stage -> {
                    List<String> ids = stage.messages(stage.calls);
                    stage.prepare(asAuthor(stage, ids, react));
                    return asAuthor(
                            stage,
                            ids,
                            id -> RemoveReactionRequest.newBuilder()
                                    .setMessageId(id)
                                    .setEmoji("wave"));
                }),
                small("MarkRead, 1 channel", stage -> {
                    List<Call> calls =
                            stage.asMembers(MarkReadRequest.newBuilder().setChannelId(stage.channel));
                    stage.messages(100);
                    return calls;
                }),
                large("MarkRead, 200 channels", stage -> {
                    List<Call> calls = stage.asMembers(MarkReadRequest.newBuilder());
                    stage.prepare(asAuthor(
                            stage,
                            stage.tenant.addChannels(200),
                            id -> stage.message("Unread").setChannelId(id)));
                    return calls;
                }));
    }

    private static List<Call> asAuthor(Stage stage, List<String> ids, About about) {
        return ids.stream()
                .map(id -> stage.tenant.member(0).call(about.request(id)))
                .toList();
    }

    private static List<Call> invite(Stage stage, List<String> channels, List<String> members) {
        return asStaff(
                stage,
                channels,
                id -> AddChannelMembersRequest.newBuilder().setChannelId(id).addAllMemberIds(members));
    }

    private static List<Call> uninvite(Stage stage, List<String> channels, List<String> members) {
        stage.prepare(invite(stage, channels, members));
        return asStaff(
                stage,
                channels,
                id -> RemoveChannelMembersRequest.newBuilder().setChannelId(id).addAllMemberIds(members));
    }

    private static List<Call> join(Stage stage) {
        return stage.asMembers(JoinChannelRequest.newBuilder().setChannelId(stage.channel));
    }

    private static List<Call> edit(Stage stage, int characters) {
        String text = Events.letters(-1, characters);
        return asAuthor(
                stage,
                stage.messages(stage.calls),
                id -> EditMessageRequest.newBuilder().setId(id).setText(text));
    }
}
