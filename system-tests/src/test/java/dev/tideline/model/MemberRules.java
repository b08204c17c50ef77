package dev.tideline.model;

import static dev.tideline.model.Turn.found;
import static dev.tideline.model.Turn.require;

import dev.tideline.domain.failure.Code;
import dev.tideline.model.World.Holder;
import dev.tideline.model.World.Person;
import dev.tideline.model.World.Room;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.Member;
import dev.tideline.v1.Role;
import dev.tideline.v1.SetMemberRolesRequest;
import dev.tideline.v1.UpdateMemberRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The model's members, tokens and roles. */
record MemberRules(Turn turn, World world) {
    void add(AddMemberRequest request) {
        turn.permit(turn.isAdmin());
        String id = request.getId();
        require(!world.members.containsKey(id), Code.ALREADY_EXISTS);
        require(!world.banned.contains(id), Code.FAILED_PRECONDITION);
        Person person = new Person(Member.newBuilder()
                .setId(id)
                .setDisplayName(request.getDisplayName())
                .setPermission(request.getPermission())
                .addAllRoleIds(turn.roleIds(request.getRoleIdsList()))
                .build());
        world.members.put(id, person);
        world.erased.put(id, false);
        long seq = turn.tellEveryone("member.joined", id);
        world.rooms.values().stream()
                .filter(room -> world.sees(person, room))
                .forEach(room -> room.startAccess(person, seq));
    }

    void update(UpdateMemberRequest request) {
        turn.permit(turn.isAdmin() || (turn.is(request.getId()) && !request.hasPermission()));
        Person person = found(world.members.get(request.getId()));
        Member.Builder after = person.member.toBuilder();
        if (request.hasDisplayName()) {
            after.setDisplayName(request.getDisplayName());
        }
        if (request.hasPermission()) {
            after.setPermission(request.getPermission());
        }
        replace(person, after.build());
    }

    void setRoles(SetMemberRolesRequest request) {
        turn.permit(turn.isAdmin());
        Person person = found(world.members.get(request.getMemberId()));
        List<String> ids = turn.roleIds(request.getRoleIdsList());
        if (!Set.copyOf(ids).equals(Set.copyOf(person.member.getRoleIdsList()))) {
            replace(
                    person,
                    person.member.toBuilder().clearRoleIds().addAllRoleIds(ids).build());
        }
    }

    void remove(String id, boolean ban) {
        turn.permit(turn.isAdmin() || (turn.is(id) && !ban));
        Person person = found(world.members.remove(id));
        world.rooms.values().forEach(room -> room.accessStart.remove(person));
        if (ban) {
            world.banned.add(id);
        }
        turn.tellEveryone("member.left", id);
        person.grants.keySet().forEach(scope -> turn.tellScope("access.revoked", scope, id));
        new WebhookRules(turn, world).memberRemoved(id);
    }

    void unban(String id) {
        turn.permit(turn.isAdmin());
        if (world.banned.remove(id)) {
            turn.tellScope("member.unbanned", id, "");
        }
    }

    void erase(String id) {
        turn.permit(turn.isAdmin());
        if (found(world.erased.get(id))) {
            return;
        }
        world.posts.values().stream()
                .filter(post ->
                        !post.message.getDeleted() && post.message.getAuthorId().equals(id))
                .forEach(new MessageRules(turn, world)::remove);
        List.copyOf(world.records.values()).stream()
                .filter(record -> record.getMemberId().equals(id))
                .forEach(new ScopeRules(turn, world)::remove);
        world.eraseHistory(event -> event.getMemberId().equals(id));
        if (world.members.containsKey(id)) {
            remove(id, false);
        }
        world.erased.put(id, true);
        turn.tellScope("member.erased", id, "");
    }

    void revokeTokens(String id, Map<Holder, Long> revokedAtSecond, long deletedAtSecond) {
        turn.permit(turn.isAdmin() || turn.is(id));
        Long second = turn.nowMs / 1000;
        if (second > deletedAtSecond
                && !second.equals(revokedAtSecond.put(new Holder(id, turn.caller.getStaff()), second))) {
            revokedAtSecond.put(new Holder(id, false), second);
            turn.tellScope("tokens.revoked", id, id);
        }
    }

    void createRole(String name) {
        turn.permit(turn.isAdmin());
        put(Role.newBuilder()
                .setId(turn.response.getRole().getId())
                .setName(name)
                .build());
    }

    void renameRole(String id, String name) {
        turn.permit(turn.isAdmin());
        put(found(world.roles.get(id)).toBuilder().setName(name).build());
    }

    void deleteRole(String id) {
        turn.permit(turn.isAdmin());
        found(world.roles.remove(id));
        turn.tellEveryone("role.deleted", id);
        for (Person person : world.members.values()) {
            List<String> kept = existing(person.member.getRoleIdsList());
            person.member =
                    person.member.toBuilder().clearRoleIds().addAllRoleIds(kept).build();
        }
        for (Room room : world.rooms.values()) {
            ChannelRules.replace(
                    room,
                    room.channel.toBuilder().clearRoleIds().addAllRoleIds(existing(room.channel.getRoleIdsList())));
        }
    }

    private List<String> existing(List<String> roleIds) {
        return roleIds.stream().filter(world.roles::containsKey).toList();
    }

    private void put(Role role) {
        if (!role.equals(world.roles.put(role.getId(), role))) {
            turn.tellEveryone("role.updated", role.getId());
        }
    }

    private void replace(Person person, Member after) {
        if (!after.equals(person.member)) {
            person.member = after;
            turn.tellEveryone("member.updated", person.id());
        }
    }
}
