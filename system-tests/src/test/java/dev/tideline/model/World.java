package dev.tideline.model;

import dev.tideline.internal.Caller;
import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Member;
import dev.tideline.v1.Message;
import dev.tideline.v1.Reaction;
import dev.tideline.v1.ReadState;
import dev.tideline.v1.Record;
import dev.tideline.v1.Role;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One tenant as the documentation describes it: plain collections, with every answer worked out from scratch. */
final class World {
    final Map<String, Person> members = new LinkedHashMap<>();
    final Set<String> banned = new HashSet<>();
    /** Everyone who has been a member, and whether it has been erased since. */
    final Map<String, Boolean> erased = new HashMap<>();

    final Map<String, Role> roles = new LinkedHashMap<>();
    final Map<String, Room> rooms = new LinkedHashMap<>();
    final Map<String, Post> posts = new LinkedHashMap<>();
    final Map<String, Area> areas = new HashMap<>();
    final Map<String, Record> records = new HashMap<>();
    /** The highest that each record's id has had. */
    final Map<String, Long> versions = new HashMap<>();

    final List<StoredEvent.Builder> history = new ArrayList<>();

    final Set<String> emoji = new HashSet<>();
    final Map<String, WebhookRules.Hook> webhooks = new LinkedHashMap<>();
    final NavigableMap<Long, Fact> facts = new TreeMap<>();
    String description = "";
    ChannelMode mode = ChannelMode.CHANNEL_MODE_ROLES;

    record Holder(String subject, boolean staff) {}

    /** An event: the rule for who may see it now, and the members who could not when it happened. */
    record Fact(boolean business, Predicate<Caller> reaches, Set<String> hiddenAtFirstFrom) {}

    /** A workspace, or a brand of one. */
    record Area(String workspaceId, String name, boolean deleted) {}

    /** One stay of a member. It is compared by identity, so a member who is added again starts afresh. */
    static final class Person {
        /** Whether it may write, by workspace or brand. */
        final Map<String, Boolean> grants = new HashMap<>();

        Member member;

        Person(Member member) {
            this.member = member;
        }

        String id() {
            return member.getId();
        }
    }

    static final class Room {
        final Set<Person> invited = new HashSet<>();
        final Set<Person> joined = new HashSet<>();
        final Map<Person, Long> accessStart = new HashMap<>();
        final Map<Person, Long> lastRead = new HashMap<>();
        final List<Post> posts = new ArrayList<>();
        Channel channel;
        /** The channel or its invitations have changed in this operation. */
        boolean touched;

        Room(Channel channel) {
            this.channel = channel;
        }

        void startAccess(Person person, long seq) {
            accessStart.put(person, seq);
            lastRead.put(person, seq);
        }
    }

    static final class Post {
        final Message.Builder message = Message.newBuilder();
        final Map<String, Set<String>> reactors = new LinkedHashMap<>();
    }

    Person personOf(Caller caller) {
        return members.get(caller.getSubject());
    }

    boolean isAllowed(Person person, Room room) {
        return !room.channel.getPrivate()
                || room.invited.contains(person)
                || !Collections.disjoint(room.channel.getRoleIdsList(), person.member.getRoleIdsList());
    }

    boolean sees(Person person, Room room) {
        return person != null
                && rooms.containsKey(room.channel.getId())
                && isAllowed(person, room)
                && (mode == ChannelMode.CHANNEL_MODE_ROLES
                        || room.invited.contains(person)
                        || room.joined.contains(person));
    }

    /** A scope is a workspace's, brand's or member's id, or empty for the platform. */
    boolean seesScope(Caller caller, String scope) {
        return hasGrant(caller, scope, false);
    }

    boolean hasGrant(Caller caller, String scope, boolean toWrite) {
        if (caller.getStaff() || caller.getSubject().equals(scope)) {
            return true;
        }
        return areas.containsKey(scope)
                && Stream.of(scope, areas.get(scope).workspaceId())
                        .map(personOf(caller).grants::get)
                        .anyMatch(write -> write != null && (write || !toWrite));
    }

    void eraseHistory(Predicate<StoredEvent.Builder> reached) {
        history.stream()
                .filter(reached)
                .forEach(event -> event.clearPayload().clearMetadata().setErased(true));
    }

    static String scopeOf(Record record) {
        return record.getWorkspaceId() + record.getBrandId() + record.getMemberId();
    }

    List<Long> seqsFor(Caller caller, long afterSeq, boolean withBusiness) {
        return facts.tailMap(afterSeq, false).entrySet().stream()
                .filter(fact -> withBusiness || !fact.getValue().business())
                .filter(fact -> fact.getValue().reaches().test(caller))
                .map(Map.Entry::getKey)
                .toList();
    }

    ReadState readState(Person person, Room room) {
        long lastRead = room.lastRead.get(person);
        int unread = 0;
        int mentions = 0;
        for (Post post : room.posts) {
            Message.Builder message = post.message;
            if (!message.getDeleted()
                    && message.getCreatedSeq() > lastRead
                    && !message.getAuthorId().equals(person.id())) {
                unread += message.getThreadRootId().isEmpty() ? 1 : 0;
                mentions += room.channel.getDm() || message.getText().contains("<@" + person.id() + ">") ? 1 : 0;
            }
        }
        return ReadState.newBuilder()
                .setChannelId(room.channel.getId())
                .setLastReadSeq(lastRead)
                .setUnreadCount(unread)
                .setMentionCount(mentions)
                .build();
    }

    /** Without its seq and epoch. */
    GetStateResponse.Builder snapshot(Caller caller) {
        GetStateResponse.Builder state =
                GetStateResponse.newBuilder().setChannelMode(mode).addAllRoles(roles.values());
        members.values().forEach(person -> state.addMembers(person.member));
        Person me = personOf(caller);
        for (Room room : rooms.values()) {
            if (sees(me, room)) {
                state.addChannels(room.channel).addReadStates(readState(me, room));
            }
        }
        return me == null ? state : state.setMe(me.member);
    }

    /** Without its times. */
    Message shown(Post post) {
        Message.Builder message = post.message.clone();
        post.reactors.forEach((name, ids) ->
                message.addReactions(Reaction.newBuilder().setEmoji(name).setCount(ids.size())));
        long replies = rooms.get(message.getChannelId()).posts.stream()
                .filter(other -> !other.message.getDeleted()
                        && other.message.getThreadRootId().equals(message.getId()))
                .count();
        return message.setReplyCount((int) replies).build();
    }

    List<Message> history(Room room, String rootId) {
        return room.posts.stream()
                .filter(post -> post.message.getThreadRootId().equals(rootId))
                .map(this::shown)
                .filter(message -> !message.getDeleted() || message.getReplyCount() > 0)
                .sorted(Comparator.comparingLong(Message::getCreatedSeq).reversed())
                .toList();
    }
}
