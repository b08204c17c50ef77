package dev.tideline.model;

import static dev.tideline.model.Turn.found;
import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Code;
import dev.tideline.model.World.Person;
import dev.tideline.model.World.Room;
import dev.tideline.v1.AddChannelMembersRequest;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.RemoveChannelMembersRequest;
import dev.tideline.v1.SetChannelAccessRequest;
import dev.tideline.v1.UpdateChannelRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The model's channels. These rules only change facts; {@link Turn#settleSight} works out who must be told. */
record ChannelRules(Turn turn, World world) {
    void create(CreateChannelRequest request) {
        turn.permit(turn.isModerator());
        Channel.Builder channel = Channel.newBuilder()
                .setName(request.getName())
                .setPrivate(request.getPrivate())
                .addAllRoleIds(turn.roleIds(request.getRoleIdsList()));
        List<Person> invited = new ArrayList<>(turn.people(request.getMemberIdsList()));
        Optional.ofNullable(turn.me()).ifPresent(invited::add);
        add(channel).invited.addAll(invited);
    }

    void update(UpdateChannelRequest request) {
        Room room = managed(request.getId());
        replace(room, room.channel.toBuilder().setTopic(request.getTopic()));
    }

    void setAccess(SetChannelAccessRequest request) {
        Room room = managed(request.getId());
        List<String> ids = turn.roleIds(request.getRoleIdsList());
        Channel.Builder after = room.channel.toBuilder().setPrivate(request.getPrivate());
        boolean sameRoles = Set.copyOf(ids).equals(Set.copyOf(room.channel.getRoleIdsList()));
        replace(room, sameRoles ? after : after.clearRoleIds().addAllRoleIds(ids));
    }

    void invite(AddChannelMembersRequest request) {
        Room room = managed(request.getChannelId());
        room.touched = room.invited.addAll(turn.people(request.getMemberIdsList()));
    }

    void uninvite(RemoveChannelMembersRequest request) {
        drop(managed(request.getChannelId()), turn.people(request.getMemberIdsList()));
    }

    void delete(String id) {
        Room room = managed(id);
        world.rooms.remove(id);
        world.posts.values().removeAll(room.posts);
        turn.changed = true;
        turn.settleSight(room);
    }

    void openDm(List<String> others) {
        Set<String> ids = new TreeSet<>(others);
        ids.add(turn.member().id());
        require(ids.size() > 1, Code.INVALID_ARGUMENT);
        List<String> sorted = List.copyOf(ids);
        List<Person> people = turn.people(sorted);
        Room room = world.rooms.values().stream()
                .filter(known -> known.channel.getMemberIdsList().equals(sorted))
                .findAny()
                .orElseGet(() ->
                        add(Channel.newBuilder().setDm(true).setPrivate(true).addAllMemberIds(sorted)));
        room.touched = room.invited.addAll(people);
        assertThat(turn.response.getChannel()).isEqualTo(room.channel);
    }

    void join(String id) {
        Room room = joinable(id);
        turn.changed = !room.invited.contains(turn.me()) && room.joined.add(turn.me());
    }

    void leave(String id) {
        drop(joinable(id), List.of(turn.me()));
    }

    void setMode(ChannelMode mode) {
        turn.permit(turn.isAdmin());
        if (mode != world.mode) {
            world.mode = mode;
            turn.tellEveryone("channel_mode.changed", "");
        }
    }

    static void replace(Room room, Channel.Builder after) {
        room.touched = !after.build().equals(room.channel);
        room.channel = after.build();
    }

    private Room add(Channel.Builder channel) {
        Room room = new Room(channel.setId(turn.response.getChannel().getId()).build());
        assertThat(world.rooms.put(channel.getId(), room))
                .as("an earlier channel with the new id")
                .isNull();
        turn.changed = true;
        return room;
    }

    private void drop(Room room, List<Person> people) {
        room.touched = room.invited.removeAll(people);
        turn.changed = room.joined.removeAll(people);
    }

    private Room managed(String id) {
        Room room = found(world.rooms.get(id));
        require(world.sees(turn.me(), room) || (turn.isAdmin() && !room.channel.getDm()), Code.NOT_FOUND);
        require(!room.channel.getDm(), Code.FAILED_PRECONDITION);
        turn.permit(turn.isModerator());
        return room;
    }

    private Room joinable(String id) {
        Person me = turn.member();
        Room room = found(world.rooms.get(id));
        require(world.isAllowed(me, room), Code.NOT_FOUND);
        require(!room.channel.getDm(), Code.FAILED_PRECONDITION);
        return room;
    }
}
