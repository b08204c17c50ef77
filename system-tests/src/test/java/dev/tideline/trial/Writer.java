package dev.tideline.trial;

import static dev.tideline.trial.History.AUDITOR;
import static dev.tideline.trial.History.GUEST;
import static dev.tideline.trial.History.MEMBERS;

import com.google.protobuf.Message;
import dev.tideline.trial.History.Act;
import dev.tideline.trial.History.Door;
import dev.tideline.trial.History.MarkRead;
import dev.tideline.trial.History.Publish;
import dev.tideline.trial.History.Room;
import dev.tideline.trial.History.Say;
import dev.tideline.trial.History.Write;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.SendMessageRequest;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** One member's random operations, each sent under one idempotency key until it is acknowledged. */
final class Writer {
    private final Tenant tenant;
    private final String member;
    private final Random random;
    private long written;
    private boolean doorOpen;

    Writer(Tenant tenant, String member, Random random) {
        this.tenant = tenant;
        this.member = member;
        this.random = random;
    }

    void writeOne() {
        Room room = member.equals(GUEST) || random.nextBoolean() ? Room.PUBLIC : Room.PRIVATE;
        String channel = tenant.channels.get(room);
        String other = MEMBERS.get(random.nextInt(MEMBERS.size()));
        int choice = random.nextInt(20);
        if (choice == 0) {
            send(
                    new MarkRead(member, room),
                    MarkReadRequest.newBuilder().setChannelId(channel).build(),
                    List.of());
        } else if (choice == 1 && member.equals(AUDITOR)) {
            swingDoor();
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
                .addObjectIds(id)));
        send(new Publish(to), request.build(), ids);
    }

    private void send(Act act, Message request, List<String> publishedIds) {
        String key = "write-" + written++;
        long sentAt = System.nanoTime();
        OperationResponse response = tenant.write(member, client -> client.operate(request, key));
        List<String> ids = response.hasMessage() ? List.of(response.getMessage().getId()) : publishedIds;
        tenant.history.writes().add(new Write(act, sentAt, System.nanoTime(), response.getSeq(), ids));
    }
}
