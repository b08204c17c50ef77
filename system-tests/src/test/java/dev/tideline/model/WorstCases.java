package dev.tideline.model;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static dev.tideline.projector.fixture.Calls.uuid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.ViewQuery;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.AddEmojiRequest;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.AddReactionRequest;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.Condition;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.DeleteEmojiRequest;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.DeleteRoleRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.EditMessageRequest;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.GetMessagesRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetServerInfoRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.IssueTokenRequest;
import dev.tideline.v1.JoinChannelRequest;
import dev.tideline.v1.LeaveChannelRequest;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListChannelMembersRequest;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.ListGrantsRequest;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMessagesRequest;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListWorkspacesRequest;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OpenDmRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.RemoveReactionRequest;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.RevokeTokensRequest;
import dev.tideline.v1.SendMessageRequest;
import dev.tideline.v1.SetChannelAccessRequest;
import dev.tideline.v1.SetChannelModeRequest;
import dev.tideline.v1.SetMemberRolesRequest;
import dev.tideline.v1.UnbanRequest;
import dev.tideline.v1.UpdateChannelRequest;
import dev.tideline.v1.UpdateMemberRequest;
import dev.tideline.v1.UpdateRoleRequest;
import dev.tideline.v1.UpdateServerRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each call at its worst within the documented limits. The rows build one tenant up, read it, and take it down again. */
final class WorstCases {
    private static final int MEMBERS = 100_000;
    private static final int BRANDS = 15_000;
    private static final String WORKSPACE = uuid(0);
    private static final String WAVE = Character.toString(0x1F30A);
    private static final String NAME = WAVE.repeat(256);
    private static final String PROSE = WAVE.repeat(4000);
    private static final String FIELDS = "{\"a\":\"" + "x".repeat(255 * 1024) + "\"}";

    /** It has every role, grant and DM that it may, and sees every channel. */
    private static final Caller BUSY = client(member(0));

    private static final Caller AUTHOR = client(member(1));

    private final MeteredPlatform platform;
    private final Map<String, Runnable> rows = new LinkedHashMap<>();
    private final List<String> roles = new ArrayList<>();
    private final List<String> channels = new ArrayList<>();
    private final List<String> messages = new ArrayList<>();
    private int keys;

    WorstCases(MeteredPlatform platform) {
        this.platform = platform;
        tenantAndScopes();
        membersAndChannels();
        traffic();
        history();
        rows.putAll(new WorstWebhooks(platform, member(0)).rows());
        reads();
        changesOfSight();
        deletions();
    }

    /** By method, in the order in which they must run. */
    Map<String, Runnable> rows() {
        return rows;
    }

    private void tenantAndScopes() {
        rows.put(
                "CreateTenant",
                () -> run(STAFF, CreateTenantRequest.newBuilder().setName(NAME)));
        rows.put(
                "UpdateServer",
                () -> run(STAFF, UpdateServerRequest.newBuilder().setName(NAME).setDescription(PROSE)));
        rows.put(
                "AddEmoji",
                () -> upTo(
                        10_000,
                        "10,000 emoji",
                        STAFF,
                        number -> AddEmojiRequest.newBuilder()
                                .setName("%064d".formatted(number))
                                .setImage(ByteString.copyFromUtf8(
                                        "GIF89a" + "x".repeat(number < 100 ? 256 * 1024 - 6 : 1)))));
        rows.put(
                "PutWorkspace",
                () -> each(
                        2,
                        STAFF,
                        number -> PutWorkspaceRequest.newBuilder()
                                .setId(uuid(number))
                                .setName(NAME)));
        rows.put(
                "PutBrand",
                () -> each(
                        BRANDS,
                        STAFF,
                        number ->
                                PutBrandRequest.newBuilder().setId(uuid(number)).setWorkspaceId(WORKSPACE)));
    }

    private void membersAndChannels() {
        rows.put("CreateRole", () -> {
            platform.runAll(
                    1000,
                    number -> Calls.operation(STAFF, "CreateRole", "name: 'r'"),
                    made -> roles.add(made.getRole().getId()));
            refused("1,000 roles", STAFF, CreateRoleRequest.newBuilder().setName(NAME));
        });
        rows.put(
                "AddMember",
                () -> each(
                        MEMBERS,
                        STAFF,
                        number -> AddMemberRequest.newBuilder()
                                .setId(member(number))
                                .setDisplayName(number < 1000 ? NAME : "")
                                .addAllRoleIds(roles.subList(0, number < 1000 ? 250 : number < 5000 ? 1 : 0))));
        rows.put(
                "UpdateRole",
                () -> each(
                        1000,
                        STAFF,
                        number -> UpdateRoleRequest.newBuilder()
                                .setId(roles.get(number))
                                .setName(NAME)));
        rows.put(
                "UpdateMember",
                () -> keyed(
                        1100,
                        AUTHOR,
                        number -> UpdateMemberRequest.newBuilder()
                                .setId(member(1))
                                .setDisplayName("name " + number)));
        rows.put(
                "Grant",
                () -> upTo(
                        10_000,
                        "10,000 grants",
                        STAFF,
                        number ->
                                GrantRequest.newBuilder().setMemberId(member(0)).setBrandId(uuid(number))));
        rows.put("CreateChannel", () -> {
            channels.add(run(
                            STAFF,
                            CreateChannelRequest.newBuilder()
                                    .setName("all")
                                    .setPrivate(true)
                                    .addAllMemberIds(members(MEMBERS)))
                    .getChannel()
                    .getId());
            platform.runAll(
                    9_999,
                    number -> Calls.operation(
                            STAFF,
                            CreateChannelRequest.newBuilder()
                                    .setName("c")
                                    .setPrivate(true)
                                    .addAllRoleIds(roles.subList(0, number < 500 ? 250 : 1))
                                    .build()),
                    made -> channels.add(made.getChannel().getId()));
            refused("10,000 channels", STAFF, CreateChannelRequest.newBuilder().setName("c"));
        });
        rows.put(
                "UpdateChannel",
                () -> assertThatThrownBy(() -> each(
                                1100,
                                STAFF,
                                number -> UpdateChannelRequest.newBuilder()
                                        .setId(channels.get(number))
                                        .setName(NAME)
                                        .setTopic(PROSE)))
                        .hasMessageContaining("16 MiB"));
        rows.put("OpenDm", () -> {
            List<String> longIds = IntStream.range(0, 500)
                    .mapToObj(number -> WAVE.repeat(125) + number)
                    .toList();
            each(longIds.size(), STAFF, number -> AddMemberRequest.newBuilder().setId(longIds.get(number)));
            assertThatThrownBy(() -> each(
                            450,
                            BUSY,
                            number -> OpenDmRequest.newBuilder().addAllMemberIds(longIds.subList(number, number + 49))))
                    .hasMessageContaining("8 MiB of DMs");
        });
        rows.put(
                "LeaveChannel",
                () -> run(client(member(7)), LeaveChannelRequest.newBuilder().setChannelId(channels.get(0))));
        rows.put(
                "JoinChannel",
                () -> run(client(member(7)), JoinChannelRequest.newBuilder().setChannelId(channels.get(1))));
    }

    private void traffic() {
        rows.put("Publish", () -> {
            NewEvent widest = NewEvent.newBuilder()
                    .setType("a" + ".b".repeat(63))
                    .addAllObjectIds(Collections.nCopies(1000, WAVE.repeat(512)))
                    .addAllChangedFields(Collections.nCopies(1000, WAVE.repeat(512)))
                    .build();
            each(70, STAFF, number -> PublishRequest.newBuilder().addEvents(widest));
            each(
                    10,
                    STAFF,
                    number -> PublishRequest.newBuilder()
                            .addAllEvents(IntStream.range(0, 1000)
                                    .mapToObj(event -> NewEvent.newBuilder()
                                            .setType("t" + event + ".b".repeat(60))
                                            .setBrandId(uuid(event))
                                            .build())
                                    .toList()));
        });
        rows.put(
                "GET /v1/events",
                () -> assertThat(UTF_8.decode(platform.feed(STAFF, "a.b.b.b.b.*"))
                                .toString())
                        .endsWith("\"has_more\":true,\"cursor_expired\":false}"));
        rows.put("PutRecord", () -> {
            each(300, STAFF, number -> record("r" + number).setBrandId(uuid(0)).setFields(FIELDS));
            each(
                    200,
                    STAFF,
                    number -> record("own" + number).setMemberId(member(1)).setFields(FIELDS));
            keyed(300, STAFF, number -> record("patched").setFields(number == 0 ? FIELDS : "{\"n\":" + number + "}"));
        });
        rows.put("SendMessage", () -> {
            // Far enough apart for each to lie in another part of every tally.
            for (int number = 0; number < 70; number++) {
                messages.add(run(AUTHOR, message(0).setText(mentioning(0)))
                        .getMessage()
                        .getId());
                run(
                        STAFF,
                        PublishRequest.newBuilder()
                                .addAllEvents(Collections.nCopies(
                                        256,
                                        NewEvent.newBuilder().setType("a.b").build())));
            }
            platform.runAll(
                    130,
                    number -> Calls.operation(
                            AUTHOR, message(0).setText(WAVE.repeat(40_000)).build()),
                    sent -> messages.add(sent.getMessage().getId()));
            each(channels.size(), AUTHOR, number -> message(number).setText("<@" + member(0) + ">"));
        });
        rows.put(
                "EditMessage",
                () -> run(
                        AUTHOR,
                        EditMessageRequest.newBuilder().setId(messages.get(0)).setText(mentioning(1000))));
        rows.put(
                "AddReaction",
                () -> platform.runAll(
                        1100,
                        number -> withKey(
                                client(member(100 + number)),
                                AddReactionRequest.newBuilder()
                                        .setMessageId(messages.get(70))
                                        .setEmoji(WAVE.repeat(126) + number % 100))));
        rows.put(
                "RemoveReaction",
                () -> run(
                        client(member(100)),
                        RemoveReactionRequest.newBuilder()
                                .setMessageId(messages.get(70))
                                .setEmoji(WAVE.repeat(126) + 0)));
    }

    private void history() {
        rows.put("Append", () -> {
            each(
                    12,
                    STAFF,
                    number -> AppendRequest.newBuilder()
                            .addAllEvents(IntStream.range(0, 1000)
                                    .mapToObj(event -> NewEvent.newBuilder()
                                            .setType("t" + event + ".b".repeat(60))
                                            .setBrandId(uuid(event + 1000 * number))
                                            .addObjectIds("all")
                                            .addAllObjectIds(IntStream.range(0, 9)
                                                    .mapToObj(
                                                            id -> "%0380d".formatted(10_000 * number + 10 * event + id))
                                                    .toList())
                                            .build())
                                    .toList()));
            each(
                    20,
                    STAFF,
                    number -> AppendRequest.newBuilder()
                            .addAllEvents(Collections.nCopies(
                                    15,
                                    NewEvent.newBuilder()
                                            .setType("a.b")
                                            .setBrandId(uuid(0))
                                            .addObjectIds("all")
                                            .setPayload(FIELDS)
                                            .build())));
            run(
                    STAFF,
                    AppendRequest.newBuilder()
                            .addEvents(NewEvent.newBuilder().setType("a.b"))
                            .addAllConditions(Collections.nCopies(
                                    20,
                                    Condition.newBuilder()
                                            .addAllMatches(widestMatches())
                                            .build())));
            run(
                    STAFF,
                    AppendRequest.newBuilder()
                            .addAllPutRecords(IntStream.range(0, 100)
                                    .mapToObj(number -> record("many" + number)
                                            .setFields("{\"a\":\"" + "x".repeat(40_000) + "\"}")
                                            .build())
                                    .toList()));
            refused(
                    "6 MiB",
                    STAFF,
                    AppendRequest.newBuilder()
                            .addAllPutRecords(IntStream.range(0, 25)
                                    .mapToObj(number ->
                                            record("r" + number).setFields("{}").build())
                                    .toList()));
        });
        rows.put("ReadEvents", () -> {
            read(BUSY, ReadEventsRequest.newBuilder().addAllMatches(widestMatches()));
            read(BUSY, ReadEventsRequest.newBuilder().setLimit(1000).setNewestFirst(true));
            read(
                    AUTHOR,
                    ReadEventsRequest.newBuilder().addMatches(Match.newBuilder().addObjectIds("all")));
        });
        rows.put("EraseObject", () -> run(STAFF, EraseObjectRequest.newBuilder().setObjectId("all")));
    }

    /** They take nothing, which only the last pattern of each shows. */
    private static List<Match> widestMatches() {
        return IntStream.range(0, 50)
                .mapToObj(match -> Match.newBuilder()
                        .addAllTypes(IntStream.range(0, 50)
                                .mapToObj(type -> "m" + match + ".t" + type)
                                .toList())
                        .addAllObjectIds(Collections.nCopies(20, "all"))
                        .build())
                .toList();
    }

    private void reads() {
        rows.put(
                "GetState",
                () -> assertThat(read(BUSY, GetStateRequest.newBuilder()).size())
                        .isGreaterThan(20 * 1024 * 1024));
        rows.put("GetServerInfo", () -> read(BUSY, GetServerInfoRequest.newBuilder()));
        rows.put("IssueToken", () -> read(STAFF, IssueTokenRequest.newBuilder().setMemberId(member(0))));
        rows.put(
                "ListMessages",
                () -> read(
                        BUSY,
                        ListMessagesRequest.newBuilder()
                                .setChannelId(channels.get(0))
                                .setLimit(200)));
        rows.put(
                "GetMessages",
                () -> assertThatThrownBy(
                                () -> read(BUSY, GetMessagesRequest.newBuilder().addAllIds(messages)))
                        .hasMessageContaining("16 MiB"));
        rows.put(
                "GetRecords",
                () -> assertThatThrownBy(() -> read(
                                BUSY,
                                GetRecordsRequest.newBuilder()
                                        .setEntity("note")
                                        .addAllIds(IntStream.range(0, 1000)
                                                .mapToObj(number -> "r" + number)
                                                .toList())))
                        .hasMessageContaining("16 MiB"));
        rows.put("ListRecords", () -> read(BUSY, ListRecordsRequest.newBuilder().setLimit(1000)));
        rows.put("ListMembers", () -> read(BUSY, ListMembersRequest.newBuilder()));
        rows.put("ListChannels", () -> read(client(member(MEMBERS - 1)), ListChannelsRequest.newBuilder()));
        rows.put(
                "ListChannelMembers",
                () -> read(BUSY, ListChannelMembersRequest.newBuilder().setChannelId(channels.get(1))));
        rows.put("ListWorkspaces", () -> read(BUSY, ListWorkspacesRequest.newBuilder()));
        rows.put("ListBrands", () -> read(BUSY, ListBrandsRequest.newBuilder()));
        rows.put("ListGrants", () -> read(BUSY, ListGrantsRequest.newBuilder()));
        rows.put("SendTyping", () -> platform.read(Calls.query(BUSY, "MaySignal", "%s", channels.get(1))));
        rows.put("SetPresence", () -> platform.read(Calls.query(BUSY, "MaySignal", "''")));
        rows.put("GET /emoji", () -> platform.read(Calls.query(BUSY, "ListEmoji", "true")));
        rows.put("Subscribe", () -> {
            platform.read(Calls.query(BUSY, "Tail", ""));
            // They stay open through the rows that follow.
            for (int stream = 0; stream < 12; stream++) {
                Consistency.Position position = platform.consistency
                        .position(client(member(stream % 2 == 0 ? 0 : stream)), ViewQuery.getDefaultInstance())
                        .block();
                Selection selection = new Selection(position.view(), TypePatterns.ALL, true, "", "");
                position.log().watchers().add(selection, position.seq(), () -> {});
            }
            assertThat(platform.capacity.calls().used()).isLessThan(10 * 1024 * 1024);
        });
    }

    private void changesOfSight() {
        rows.put(
                "MarkRead",
                () -> assertThat(run(BUSY, MarkReadRequest.newBuilder()).getReadStatesCount())
                        .isEqualTo(channels.size()));
        rows.put(
                "SetChannelMode",
                () -> List.of(ChannelMode.CHANNEL_MODE_OPT_IN, ChannelMode.CHANNEL_MODE_ROLES)
                        .forEach(mode ->
                                run(STAFF, SetChannelModeRequest.newBuilder().setMode(mode))));
        rows.put(
                "SetMemberRoles",
                () -> run(
                        STAFF,
                        SetMemberRolesRequest.newBuilder()
                                .setMemberId(member(2))
                                .addAllRoleIds(roles.subList(250, 500))));
        rows.put(
                "SetChannelAccess",
                () -> run(
                        STAFF,
                        SetChannelAccessRequest.newBuilder()
                                .setId(channels.get(1))
                                .addAllRoleIds(roles.subList(0, 250))));
        rows.put(
                "RemoveChannelMembers",
                () -> run(
                        STAFF,
                        RemoveChannelMembersRequest.newBuilder()
                                .setChannelId(channels.get(0))
                                .addAllMemberIds(members(MEMBERS))));
        rows.put(
                "AddChannelMembers",
                () -> run(
                        STAFF,
                        AddChannelMembersRequest.newBuilder()
                                .setChannelId(channels.get(0))
                                .addAllMemberIds(members(MEMBERS))));
    }

    private void deletions() {
        rows.put(
                "DeleteMessage",
                () -> Stream.of(0, 70)
                        .forEach(number ->
                                run(AUTHOR, DeleteMessageRequest.newBuilder().setId(messages.get(number)))));
        rows.put(
                "DeleteRecord",
                () -> run(
                        STAFF,
                        DeleteRecordRequest.newBuilder().setEntity("note").setId("patched")));
        rows.put("DeleteEmoji", () -> run(STAFF, DeleteEmojiRequest.newBuilder().setName("%064d".formatted(0))));
        rows.put("EraseMember", () -> run(STAFF, EraseMemberRequest.newBuilder().setId(member(1))));
        rows.put("DeleteRole", () -> run(STAFF, DeleteRoleRequest.newBuilder().setId(roles.get(0))));
        rows.put("DeleteChannel", () -> {
            NewEvent wide = NewEvent.newBuilder()
                    .setType("a.b")
                    .addAllObjectIds(Collections.nCopies(1000, "x".repeat(512)))
                    .build();
            each(80, STAFF, number -> PublishRequest.newBuilder().addAllEvents(Collections.nCopies(7, wide)));
            run(STAFF, DeleteChannelRequest.newBuilder().setId(channels.get(0)));
        });

        rows.put(
                "RevokeTokens",
                () -> run(STAFF, RevokeTokensRequest.newBuilder().setMemberId(member(0))));
        rows.put("DeleteBrand", () -> {
            run(STAFF, DeleteBrandRequest.newBuilder().setId(uuid(0)));
            // The grant on it makes way.
            run(STAFF, GrantRequest.newBuilder().setMemberId(member(0)).setBrandId(uuid(BRANDS - 1)));
        });
        rows.put(
                "Revoke",
                () -> run(
                        STAFF, RevokeRequest.newBuilder().setMemberId(member(0)).setBrandId(uuid(1))));
        rows.put(
                "DeleteWorkspace",
                () -> run(STAFF, DeleteWorkspaceRequest.newBuilder().setId(WORKSPACE)));
        rows.put(
                "RemoveMember",
                () -> run(
                        STAFF, RemoveMemberRequest.newBuilder().setId(member(0)).setBan(true)));
        rows.put("Unban", () -> run(STAFF, UnbanRequest.newBuilder().setId(member(0))));
        rows.put("DeleteTenant", () -> {
            run(STAFF, DeleteTenantRequest.newBuilder().setTenant(Calls.TENANT));
            // The sweeper then has the idempotency keys too.
            platform.nowMs += Duration.ofDays(3).toMillis();
        });
    }

    private static String member(int number) {
        return "m" + number;
    }

    private static List<String> members(int count) {
        return IntStream.range(0, count).mapToObj(WorstCases::member).toList();
    }

    private static String mentioning(int first) {
        return IntStream.range(first, first + 1000)
                .mapToObj(number -> "<@" + member(number) + ">")
                .collect(Collectors.joining());
    }

    private static PutRecordRequest.Builder record(String id) {
        return PutRecordRequest.newBuilder().setEntity("note").setId(id);
    }

    private SendMessageRequest.Builder message(int channel) {
        return SendMessageRequest.newBuilder().setChannelId(channels.get(channel));
    }

    @CanIgnoreReturnValue
    private OperationResponse run(Caller caller, Message.Builder request) {
        return platform.runAll(1, number -> withKey(caller, request));
    }

    @CanIgnoreReturnValue
    private ByteString read(Caller caller, Message.Builder request) {
        return platform.read(Calls.query(caller, request.build()));
    }

    private void each(int count, Caller caller, IntFunction<Message.Builder> request) {
        platform.runAll(
                count, number -> Calls.operation(caller, request.apply(number).build()));
    }

    private void keyed(int count, Caller caller, IntFunction<Message.Builder> request) {
        platform.runAll(count, number -> withKey(caller, request.apply(number)));
    }

    private void upTo(int most, String limit, Caller caller, IntFunction<Message.Builder> request) {
        each(most, caller, request);
        refused(limit, caller, request.apply(most));
    }

    private void refused(String limit, Caller caller, Message.Builder request) {
        assertThatThrownBy(() -> run(caller, request)).hasMessageContaining(limit);
    }

    private Operation withKey(Caller caller, Message.Builder request) {
        return Calls.keyed("k" + keys++, Calls.operation(caller, request.build()));
    }
}
