package dev.tideline.bench.systems;

import com.google.protobuf.Message;
import dev.tideline.bench.wire.HttpConnection;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.Reader;
import dev.tideline.bench.wire.TidelineFrames;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.SendMessageRequest;
import dev.tideline.v1.SubscribeRequest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** One tenant of a running Tideline. Its members are numbered from 0. */
public final class Tenant {
    private final Tideline tideline;
    private final Tokens tokens;
    private final String id;
    private final Caller staff;

    Tenant(Tideline tideline, Tokens tokens, String id) {
        this.tideline = tideline;
        this.tokens = tokens;
        this.id = id;
        staff = new Caller(tokens.sign(id, "staff", "backend"));
    }

    public String id() {
        return id;
    }

    public static String memberId(int number) {
        return "member-" + number;
    }

    public Caller staff() {
        return staff;
    }

    public Caller member(int number) {
        return new Caller(tokens.sign(id, "client", memberId(number)));
    }

    /** Runs an operation as staff. */
    public OperationResponse run(Message.Builder operation) {
        return tideline.run(staff.call(operation));
    }

    public GetStateResponse state(int member) {
        return tideline.read(member(member).call(GetStateRequest.newBuilder()), GetStateResponse.parser());
    }

    public void addMembers(int count, List<String> roleIds) {
        tideline.runAll(
                count,
                i -> staff.call(AddMemberRequest.newBuilder()
                        .setId(memberId(i))
                        .setDisplayName("Member " + i)
                        .addAllRoleIds(roleIds)));
    }

    public String addChannel(String name) {
        return run(CreateChannelRequest.newBuilder().setName(name)).getChannel().getId();
    }

    public List<String> addChannels(int count) {
        return tideline
                .runAll(count, i -> staff.call(CreateChannelRequest.newBuilder().setName("channel-" + i)))
                .stream()
                .map(response -> response.getChannel().getId())
                .toList();
    }

    public String addRole(String name) {
        return run(CreateRoleRequest.newBuilder().setName(name)).getRole().getId();
    }

    public Call putWorkspace(String workspaceId) {
        return staff.call(PutWorkspaceRequest.newBuilder().setId(workspaceId).setName("Workspace"));
    }

    public Call putBrand(String brandId) {
        return staff.call(
                PutBrandRequest.newBuilder().setId(brandId).setName("Brand").setWorkspaceId(Events.WORKSPACE));
    }

    /** Creates the workspace and the brand to which {@link Events} belong. */
    public void addBrand() {
        tideline.run(putWorkspace(Events.WORKSPACE));
        tideline.run(putBrand(Events.BRAND));
    }

    public void grantWorkspace(int member) {
        run(GrantRequest.newBuilder().setMemberId(memberId(member)).setWorkspaceId(Events.WORKSPACE));
    }

    /** Messages by member 0 whose frames are 300 bytes of JSON. It sends one, to see how much room the text has. */
    public List<Call> messages(String channelId) {
        Caller author = member(0);
        SendMessageRequest.Builder message = SendMessageRequest.newBuilder().setChannelId(channelId);
        OperationResponse probe = tideline.run(author.call(message.setText("x")));
        Event frame = Event.newBuilder()
                .setSeq(probe.getSeq())
                .setAtMs(probe.getMessage().getCreatedAtMs())
                .setMessageCreated(probe.getMessage())
                .build();
        int room = 1 + Events.BYTES - Encoding.json(frame).length();
        return IntStream.range(0, 1024)
                .mapToObj(i -> author.call(message.setText(Events.letters(i, room))))
                .toList();
    }

    public void subscribe(Loop loop, Encoding encoding, int member, long afterSeq, String types, Reader reader) {
        SubscribeRequest.Builder request = SubscribeRequest.newBuilder()
                .setAfterSeq(afterSeq)
                .addChanges(types)
                .setSkipPresence(true);
        tideline.connect(loop).subscribe(member(member).call(request).bytes(encoding), reader);
    }

    /** Reads the feed as a member. The filter is empty, or query parameters that each end with an ampersand. */
    public EventLog.Pager pager(Loop loop, int member, String epoch, String filter) {
        HttpConnection http = tideline.connect(loop);
        Caller caller = member(member);
        String path = "/v1/events?" + filter + "limit=" + EventLog.PAGE_EVENTS + "&after=" + epoch + "-";
        return (afterSeq, reader, answered) ->
                http.call(caller.get(path + HexFormat.of().toHexDigits(afterSeq, 12)), page -> {
                    TidelineFrames.readPage(page, reader);
                    answered.accept(0);
                });
    }
}
