package dev.tideline.bench.workloads;

import com.google.protobuf.Message;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Caller;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.AddReactionRequest;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.SetChannelModeRequest;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The operations and reads that are the most work, each in a tenant that makes it so. */
final class HeavyCases {
    private static final int LANES = 64;

    private final Tideline tideline;
    private final Plan plan;

    HeavyCases(Tideline tideline, Plan plan) {
        this.tideline = tideline;
        this.plan = plan;
    }

    List<HeavyCase> all() {
        return List.of(
                row("Publish, wide, 8 at once", stage -> () -> publishWide(stage, 8, Encoding.JSON)),
                row("Publish, 1,000 long types", this::publishManyTypes),
                row("Append, 10,000 ids, 30 in a row", stage -> appendWide(stage, plan.size(30, 4))),
                row("Append, 10,000 ids and 1,000 types", stage -> appendWide(stage, 1)),
                row("Append, 50,000 patterns", this::appendOnManyPatterns),
                row("ReadEvents, 50 rare matches", this::readSparsely),
                row("EraseObject, 200,000 events", this::eraseObject),
                row("SendMessage, 1,000 mentions", this::mention),
                row("AddChannelMembers, 100,000", this::invite),
                row("SetChannelMode, 50 x 10,000", this::switchMode),
                row("MarkRead, 10,000 channels", this::markRead),
                row("GetState, 10,000 channels", this::getState),
                row("GetRecords, 15 MB", this::getRecords),
                row("DeleteRecord, keyed patches", this::deleteRecord),
                row("DeleteMessage, reactions", this::deleteMessage),
                row("DeleteChannel, wide events", this::deleteChannel),
                row("DeleteBrand, large records", this::deleteBrand),
                row("DeleteWorkspace, 50,000", this::deleteWorkspace),
                row("EraseMember, mentions", this::eraseMember),
                row("DeleteTenant, 1M events", this::deleteTenant));
    }

    private HeavyCase row(String name, Function<Stage, Runnable> prepare) {
        return new HeavyCase(name, () -> prepare.apply(new Stage(tideline, 0)));
    }

    /** 10,000 events with 1,000 ids each. */
    private void publishWide(Stage stage, int lanes, Encoding encoding) {
        PublishRequest.Builder request = PublishRequest.newBuilder();
        for (int event = 0; event < 25; event++) {
            NewEvent.Builder wide = request.addEventsBuilder().setType("image.updated");
            for (int id = 0; id < 1000; id++) {
                wide.addObjectIds("images/".repeat(13) + Events.letters(1000 * event + id, 9));
            }
        }
        byte[] bytes = stage.tenant.staff().call(request).bytes(encoding);
        tideline.callAll(plan.size(400, 8), lanes, encoding, i -> any -> bytes);
    }

    private Runnable publishManyTypes(Stage stage) {
        return () -> many(
                plan.size(100, 16),
                16,
                call -> stage.tenant
                        .staff()
                        .call(PublishRequest.newBuilder()
                                .addAllEvents(IntStream.range(0, 1000)
                                        .mapToObj(i -> NewEvent.newBuilder()
                                                .setType("t" + call + "_" + i + ".b".repeat(58))
                                                .build())
                                        .toList())));
    }

    private Runnable appendWide(Stage stage, int calls) {
        return () -> many(calls, Math.min(calls, 4), call -> {
            AppendRequest.Builder request = AppendRequest.newBuilder();
            for (int event = 0; event < 1000; event++) {
                NewEvent.Builder wide = request.addEventsBuilder().setType("t" + event + ".a.b.c.d");
                for (int id = 0; id < 10; id++) {
                    wide.addObjectIds(Events.letters(10_000 * call + 10 * event + id, 380));
                }
            }
            return stage.tenant.staff().call(request);
        });
    }

    private Runnable appendOnManyPatterns(Stage stage) {
        fillHistory(stage, 50_000);
        AppendRequest.Builder request =
                AppendRequest.newBuilder().addEvents(NewEvent.newBuilder().setType("a.b"));
        for (int condition = 0; condition < 20; condition++) {
            request.addConditionsBuilder().addAllMatches(manyPatterns(condition));
        }
        return () -> many(5, 1, call -> stage.tenant.staff().call(request));
    }

    /** Each object has many events, and no event has two of them. */
    private Runnable readSparsely(Stage stage) {
        fillHistory(stage, 200_000);
        ReadEventsRequest.Builder request = ReadEventsRequest.newBuilder();
        for (int match = 0; match < 50; match++) {
            request.addMatchesBuilder().addObjectIds("o" + match).addObjectIds("o" + (match + 1));
        }
        return () -> many(20, 4, call -> stage.tenant.staff().call(request));
    }

    private Runnable eraseObject(Stage stage) {
        fillHistory(stage, 200_000);
        return once(stage.tenant.staff(), EraseObjectRequest.newBuilder().setObjectId("all"));
    }

    private static List<Match> manyPatterns(int seed) {
        return IntStream.range(0, 50)
                .mapToObj(match -> Match.newBuilder()
                        .addAllTypes(IntStream.range(0, 50)
                                .mapToObj(type -> "t" + seed + ".m" + match + ".p" + type)
                                .toList())
                        .build())
                .toList();
    }

    private void fillHistory(Stage stage, int events) {
        many(plan.size(events / 1000, 4), 4, call -> {
            AppendRequest.Builder request = AppendRequest.newBuilder()
                    .addAllEvents(Events.batch(0, 1000).getEventsList());
            for (int event = 0; event < 1000; event++) {
                request.getEventsBuilder(event)
                        .setObjectIds(0, "o" + event % 500)
                        .addObjectIds("all");
            }
            return stage.tenant.staff().call(request);
        });
    }

    private Runnable mention(Stage stage) {
        Call message = mentioningAll(stage);
        return () -> many(plan.size(1000, 100), LANES, i -> message);
    }

    private Runnable invite(Stage stage) {
        return once(
                stage.tenant.staff(),
                AddChannelMembersRequest.newBuilder()
                        .setChannelId(stage.channel)
                        .addAllMemberIds(stage.members(plan.size(100_000, 100))));
    }

    private Runnable switchMode(Stage stage) {
        stage.members(49);
        addChannels(stage);
        return () -> List.of(ChannelMode.CHANNEL_MODE_OPT_IN, ChannelMode.CHANNEL_MODE_ROLES)
                .forEach(mode ->
                        stage.tenant.run(SetChannelModeRequest.newBuilder().setMode(mode)));
    }

    private Runnable markRead(Stage stage) {
        stage.members(1);
        List<String> channels = addChannels(stage);
        Caller author = stage.tenant.member(0);
        many(channels.size(), 512, i -> author.call(stage.message("hello").setChannelId(channels.get(i))));
        return once(stage.tenant.member(1), MarkReadRequest.newBuilder());
    }

    private Runnable getState(Stage stage) {
        stage.prepare(
                plan.size(9_999, 100),
                i -> CreateChannelRequest.newBuilder().setName("channel").setTopic(Events.letters(i, 1400)));
        Call read = stage.tenant.member(0).call(GetStateRequest.newBuilder());
        return () -> tideline.callAll(plan.size(60, 6), 3, Encoding.JSON, i -> read);
    }

    private Runnable getRecords(Stage stage) {
        many(1000, LANES, i -> stage.tenant.staff().call(Stage.record(i, 220)));
        Call read = stage.tenant
                .staff()
                .call(GetRecordsRequest.newBuilder()
                        .setEntity("order")
                        .addAllIds(IntStream.range(0, 1000)
                                .mapToObj(i -> "order-" + i)
                                .toList()));
        return () -> tideline.callAll(plan.size(60, 6), 3, Encoding.JSON, i -> read);
    }

    private Runnable deleteRecord(Stage stage) {
        PutRecordRequest.Builder record = Stage.record(0, 800);
        stage.tenant.run(record);
        many(
                plan.size(22_000, 100),
                LANES,
                i -> stage.tenant.staff().with("Idempotency-Key", "k" + i).call(record.setFields("{\"n\":" + i + "}")));
        return once(
                stage.tenant.staff(),
                DeleteRecordRequest.newBuilder().setEntity(record.getEntity()).setId(record.getId()));
    }

    private Runnable deleteMessage(Stage stage) {
        stage.members(1000);
        String id = tideline.run(stage.tenant.member(0).call(stage.message("\u6f6e".repeat(40_000))))
                .getMessage()
                .getId();
        many(
                plan.size(10_000, 100),
                LANES,
                i -> stage.tenant
                        .member(i % 1000)
                        .call(AddReactionRequest.newBuilder().setMessageId(id).setEmoji("e" + i / 1000)));
        return once(stage.tenant.member(0), DeleteMessageRequest.newBuilder().setId(id));
    }

    private Runnable deleteChannel(Stage stage) {
        publishWide(stage, 2, Encoding.BINARY);
        return once(stage.tenant.staff(), DeleteChannelRequest.newBuilder().setId(stage.channel));
    }

    private Runnable deleteBrand(Stage stage) {
        PutRecordRequest.Builder record =
                Stage.record(0, 0).setFields("{\"notes\":\"" + Events.letters(0, 250_000) + "\"}");
        many(plan.size(5_000, 50), 16, i -> stage.tenant.staff().call(record.setId("order-" + i)));
        return once(stage.tenant.staff(), DeleteBrandRequest.newBuilder().setId(Events.BRAND));
    }

    private Runnable deleteWorkspace(Stage stage) {
        many(plan.size(50_000, 100), 512, i -> stage.tenant.putBrand(Stage.uuid(i)));
        return once(stage.tenant.staff(), DeleteWorkspaceRequest.newBuilder().setId(Events.WORKSPACE));
    }

    private Runnable eraseMember(Stage stage) {
        Call message = mentioningAll(stage);
        many(plan.size(300, 100), LANES, i -> message);
        stage.messages(plan.size(50_000, 100));
        return once(stage.tenant.staff(), EraseMemberRequest.newBuilder().setId(Tenant.memberId(0)));
    }

    private Runnable deleteTenant(Stage stage) {
        byte[] batch = stage.tenant.staff().call(Events.batch(0, 500)).bytes(Encoding.BINARY);
        many(plan.size(2_000, 16), 16, i -> any -> batch);
        return once(stage.tenant.staff(), DeleteTenantRequest.newBuilder().setTenant(stage.tenant.id()));
    }

    private static Call mentioningAll(Stage stage) {
        return stage.tenant
                .member(0)
                .call(stage.message(
                        stage.members(1000).stream().map(id -> "<@" + id + ">").collect(Collectors.joining(" "))));
    }

    private List<String> addChannels(Stage stage) {
        return stage.tenant.addChannels(plan.size(9_999, 100));
    }

    private void many(int count, int lanes, IntFunction<Call> call) {
        tideline.callAll(count, lanes, Encoding.BINARY, call);
    }

    private Runnable once(Caller caller, Message.Builder request) {
        Call call = caller.call(request);
        return () -> tideline.run(call);
    }
}
