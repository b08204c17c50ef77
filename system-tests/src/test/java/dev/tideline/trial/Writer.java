package dev.tideline.trial;

import static dev.tideline.trial.History.AUDITOR;
import static dev.tideline.trial.History.GUEST;
import static dev.tideline.trial.History.MEMBERS;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import dev.tideline.client.ErrorCode;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineException;
import dev.tideline.trial.History.Access;
import dev.tideline.trial.History.Act;
import dev.tideline.trial.History.Count;
import dev.tideline.trial.History.Door;
import dev.tideline.trial.History.Erase;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.MarkRead;
import dev.tideline.trial.History.Publish;
import dev.tideline.trial.History.Put;
import dev.tideline.trial.History.Room;
import dev.tideline.trial.History.Say;
import dev.tideline.trial.History.Write;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetRecordsResponse;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.SendMessageRequest;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** One member's random operations, each sent under one idempotency key until it is acknowledged. */
final class Writer {
    private static final String COUNTER = "counter";

    private final Tenant tenant;
    private final String member;
    private final Random random;
    private long written;
    private boolean doorOpen;
    private boolean granted;
    private long recordVersion;
    private String erasable = "";

    Writer(Tenant tenant, String member, Random random) {
        this.tenant = tenant;
        this.member = member;
        this.random = random;
    }

    void writeOne() {
        Room room = member.equals(GUEST) || random.nextBoolean() ? Room.PUBLIC : Room.PRIVATE;
        String channel = tenant.channels.get(room);
        String other = MEMBERS.get(random.nextInt(MEMBERS.size()));
        int choice = random.nextInt(30);
        if (choice == 0) {
            send(
                    new MarkRead(member, room),
                    MarkReadRequest.newBuilder().setChannelId(channel).build(),
                    List.of());
        } else if (choice == 1 && member.equals(AUDITOR)) {
            swingDoor();
        } else if (choice == 2 && member.equals(AUDITOR)) {
            swingGrant();
        } else if (choice == 3 && member.equals(AUDITOR) && !erasable.isEmpty()) {
            send(
                    new Erase(erasable),
                    EraseObjectRequest.newBuilder().setObjectId(erasable).build(),
                    List.of());
            erasable = "";
        } else if (choice >= 24 && !member.equals(GUEST)) {
            count();
        } else if (choice >= 20) {
            putRecord();
        } else if (choice < 7) {
            publish(member.equals(AUDITOR) ? other : member);
        } else {
            send(
                    new Say(member, room, other),
                    SendMessageRequest.newBuilder()
                            .setChannelId(channel)
                            .setText("Number " + written + " is for <@" + other + ">")
                            .build(),
                    List.of());
        }
    }

    /** Leaves the guest without its grant. */
    void finish() {
        if (granted) {
            swingGrant();
        }
    }

    private void swingGrant() {
        granted = !granted;
        Message request = granted
                ? GrantRequest.newBuilder()
                        .setMemberId(GUEST)
                        .setWorkspaceId(Tenant.WORKSPACE)
                        .build()
                : RevokeRequest.newBuilder()
                        .setMemberId(GUEST)
                        .setWorkspaceId(Tenant.WORKSPACE)
                        .build();
        send(new Access(granted), request, List.of());
    }

    /** Two members race for the next number. */
    private void count() {
        Match counter = Match.newBuilder()
                .setWorkspaceId(Tenant.WORKSPACE)
                .addObjectIds(COUNTER)
                .build();
        ReadEventsResponse newest = tenant.read(member, client -> {
            long askedAt = System.nanoTime();
            ReadEventsResponse page = client.read(
                    Query.READ_EVENTS,
                    ReadEventsRequest.newBuilder()
                            .addMatches(counter)
                            .setNewestFirst(true)
                            .setLimit(1)
                            .build());
            tenant.history.looks().add(new Look(member, askedAt, page.getSeq(), Map.of()));
            return page;
        });
        int number = newest.getEventsCount() == 0
                ? 1
                : 1 + Integer.parseInt(newest.getEvents(0).getMetadataOrThrow("number"));
        String id = member + "-" + written;
        AppendRequest request = AppendRequest.newBuilder()
                .addEvents(NewEvent.newBuilder()
                        .setType(Follower.BUSINESS_TYPE)
                        .setWorkspaceId(Tenant.WORKSPACE)
                        .addObjectIds(id)
                        .addObjectIds(COUNTER)
                        .putMetadata("number", Integer.toString(number)))
                .addConditions(Condition.newBuilder().addMatches(counter).setAfterSeq(newest.getSeq()))
                .setEpoch(newest.getEpoch())
                .build();
        try {
            send(new Count(number), request, List.of(id));
        } catch (TidelineException e) {
            if (e.code() != ErrorCode.ABORTED || !e.getMessage().contains("matches")) {
                throw e;
            }
            tenant.history.conflicts().add(newest.getSeq());
        }
    }

    /** Nobody else writes the record, so its version is refused only if a put was lost or doubled. */
    private void putRecord() {
        PutRecordRequest request = PutRecordRequest.newBuilder()
                .setEntity("note")
                .setId(member)
                .setMemberId(member)
                .setFields("{\"n\":" + written + "}")
                .setExpectedVersion(recordVersion)
                .build();
        dev.tideline.v1.Record put = send(new Put(), request, List.of()).getRecord();
        recordVersion = put.getVersion();
        GetRecordsResponse read = tenant.read(
                member,
                client -> client.read(
                        Query.GET_RECORDS,
                        GetRecordsRequest.newBuilder()
                                .setEntity("note")
                                .addIds(member)
                                .build()));
        if (!read.getRecordsList().equals(List.of(put))) {
            tenant.history.refusals().add("after " + put + " was acknowledged, " + member + " read " + read);
        }
    }

    private void swingDoor() {
        doorOpen = !doorOpen;
        String channel = tenant.channels.get(Room.PRIVATE);
        Message request = doorOpen
                ? AddChannelMembersRequest.newBuilder()
                        .setChannelId(channel)
                        .addMemberIds(GUEST)
                        .build()
                : RemoveChannelMembersRequest.newBuilder()
                        .setChannelId(channel)
                        .addMemberIds(GUEST)
                        .build();
        send(new Door(doorOpen), request, List.of());
    }

    private void publish(String to) {
        List<String> ids = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(index -> member + "-" + written + "-" + index)
                .toList();
        PublishRequest.Builder request = PublishRequest.newBuilder();
        ids.forEach(id -> request.addEvents(NewEvent.newBuilder()
                .setType(Follower.BUSINESS_TYPE)
                .setMemberId(to)
                .setPayload("{\"erasable\":true}")
                .addObjectIds(id)));
        send(new Publish(to), request.build(), ids);
        erasable = ids.get(0);
    }

    @CanIgnoreReturnValue
    private OperationResponse send(Act act, Message request, List<String> publishedIds) {
        String key = "write-" + written++;
        long sentAt = System.nanoTime();
        OperationResponse response = tenant.write(member, client -> client.operate(request, key));
        List<String> ids = response.hasMessage() ? List.of(response.getMessage().getId()) : publishedIds;
        tenant.history.writes().add(new Write(act, sentAt, System.nanoTime(), response.getSeq(), ids));
        return response;
    }
}
