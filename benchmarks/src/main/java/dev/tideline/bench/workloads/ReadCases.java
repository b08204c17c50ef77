package dev.tideline.bench.workloads;

import com.google.protobuf.Message;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.GetMessagesRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetServerInfoRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.IssueTokenRequest;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListChannelMembersRequest;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.ListGrantsRequest;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMessagesRequest;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListWorkspacesRequest;
import dev.tideline.v1.PresenceStatus;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.SendTypingRequest;
import dev.tideline.v1.SetPresenceRequest;
import dev.tideline.v1.SubscribeRequest;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Every method of ServerService, and the feed. */
final class ReadCases {
    private ReadCases() {}

    static List<CallCase> all() {
        return Stream.of(lists(), others())
                .flatMap(List::stream)
                .map(CallCase::repeated)
                .toList();
    }

    private static List<CallCase> lists() {
        return Stream.of(
                        sized("GetState", 1_000, (stage, count) -> {
                            stage.members(count);
                            stage.tenant.addChannels(count / 5 + 1);
                            return GetStateRequest.newBuilder();
                        }),
                        sized("ListMessages", 200, (stage, count) -> {
                            stage.messages(count);
                            return ListMessagesRequest.newBuilder()
                                    .setChannelId(stage.channel)
                                    .setLimit(count);
                        }),
                        sized(
                                "GetMessages",
                                200,
                                (stage, count) ->
                                        GetMessagesRequest.newBuilder().addAllIds(stage.messages(count))),
                        sized(
                                "GetRecords",
                                1_000,
                                (stage, count) -> GetRecordsRequest.newBuilder()
                                        .setEntity("order")
                                        .addAllIds(stage.records(count))),
                        sized("ReadEvents", 1_000, (stage, count) -> {
                            stage.tenant.run(AppendRequest.newBuilder()
                                    .addAllEvents(Events.variedBatch(0, count).getEventsList()));
                            return ReadEventsRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListRecords", 1_000, (stage, count) -> {
                            stage.records(count);
                            return ListRecordsRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListMembers", 1_000, (stage, count) -> {
                            stage.members(count);
                            return ListMembersRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListChannels", 1_000, (stage, count) -> {
                            stage.tenant.addChannels(count);
                            return ListChannelsRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListChannelMembers", 1_000, (stage, count) -> {
                            stage.members(count);
                            return ListChannelMembersRequest.newBuilder()
                                    .setChannelId(stage.channel)
                                    .setLimit(count);
                        }),
                        sized("ListWorkspaces", 1_000, (stage, count) -> {
                            grantWorkspaces(stage, count);
                            return ListWorkspacesRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListBrands", 1_000, (stage, count) -> {
                            stage.tideline.runAll(count, i -> stage.tenant.putBrand(Stage.uuid(i)));
                            return ListBrandsRequest.newBuilder().setLimit(count);
                        }),
                        sized("ListGrants", 1_000, (stage, count) -> {
                            grantWorkspaces(stage, count);
                            return ListGrantsRequest.newBuilder().setLimit(count);
                        }),
                        sized(
                                        "Subscribe",
                                        1_000,
                                        (stage, count) -> SubscribeRequest.newBuilder()
                                                .setAfterSeq(publish(stage, count) - count)
                                                .addChanges("*")
                                                .setSkipPresence(true))
                                .stream()
                                .map(CallCase::subscribing)
                                .toList())
                .flatMap(List::stream)
                .toList();
    }

    private static List<CallCase> others() {
        return List.of(
                CallCase.small("GetServerInfo", stage -> stage.asMember(i -> GetServerInfoRequest.newBuilder())),
                CallCase.small(
                        "IssueToken",
                        stage -> stage.asStaff(
                                i -> IssueTokenRequest.newBuilder().setMemberId(Tenant.memberId(0)))),
                CallCase.small(
                        "SendTyping",
                        stage -> stage.asMember(
                                i -> SendTypingRequest.newBuilder().setChannelId(stage.channel))),
                CallCase.small(
                        "SetPresence",
                        stage -> stage.asMember(i -> SetPresenceRequest.newBuilder()
                                .setStatus(
                                        i % 2 == 0
                                                ? PresenceStatus.PRESENCE_STATUS_AWAY
                                                : PresenceStatus.PRESENCE_STATUS_ONLINE))),
                CallCase.small("Feed, from now", stage -> feed(stage, "from_now=true"))
                        .onlyJson(),
                CallCase.small("Feed, 1", stage -> feed(stage, "limit=1")).onlyJson(),
                CallCase.large("Feed, 200", stage -> feed(stage, "limit=200")).onlyJson(),
                CallCase.large("Feed, 200 backwards", stage -> feed(stage, "limit=200&newest_first=true"))
                        .onlyJson(),
                CallCase.large(
                                "Feed, 200 by brand and type",
                                stage -> feed(stage, "limit=200&types=order.*&brand=" + Events.BRAND))
                        .onlyJson());
    }

    /** The same read as member 0, with one item and with many. */
    private static List<CallCase> sized(String method, int many, BiFunction<Stage, Integer, Message.Builder> read) {
        BiFunction<Stage, Integer, List<Call>> prepare = (stage, count) -> {
            Call call = stage.tenant.member(0).call(read.apply(stage, count));
            return stage.each(i -> call);
        };
        return List.of(
                CallCase.small(method + ", 1", stage -> prepare.apply(stage, 1)),
                CallCase.large(method + ", " + many, stage -> prepare.apply(stage, many)));
    }

    private static void grantWorkspaces(Stage stage, int count) {
        stage.tideline.runAll(count, i -> stage.tenant.putWorkspace(Stage.uuid(i)));
        stage.prepare(
                count,
                i -> GrantRequest.newBuilder().setMemberId(Tenant.memberId(0)).setWorkspaceId(Stage.uuid(i)));
    }

    private static long publish(Stage stage, int events) {
        return stage.tenant.run(Events.batch(0, events).toBuilder()).getSeq();
    }

    private static List<Call> feed(Stage stage, String query) {
        publish(stage, 1_000);
        return stage.feed(query);
    }
}
