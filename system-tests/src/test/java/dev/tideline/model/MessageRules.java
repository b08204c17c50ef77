package dev.tideline.model;

import static dev.tideline.model.Turn.found;
import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Code;
import dev.tideline.model.World.Person;
import dev.tideline.model.World.Post;
import dev.tideline.model.World.Room;
import dev.tideline.v1.ReadState;
import dev.tideline.v1.SendMessageRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The model's messages, reactions and read positions. */
record MessageRules(Turn turn, World world) {
    private static final Pattern MENTION = Pattern.compile("<@([^ <>]+)>");

    void send(SendMessageRequest request) {
        Room room = seenRoom(request.getChannelId());
        if (!request.getThreadRootId().isEmpty()) {
            Post root = live(request.getThreadRootId());
            require(room.posts.contains(root) && root.message.getThreadRootId().isEmpty(), Code.INVALID_ARGUMENT);
        }
        Post post = new Post();
        post.message
                .setId(turn.response.getMessage().getId())
                .setChannelId(request.getChannelId())
                .setAuthorId(turn.me().id())
                .setThreadRootId(request.getThreadRootId());
        write(post, request.getText());
        tell("message.created", post);
        post.message.setCreatedSeq(post.message.getSeq());
        room.posts.add(post);
        world.posts.put(post.message.getId(), post);
        tellRootOf(post);
    }

    void edit(String id, String text) {
        Post post = live(id);
        turn.permit(turn.is(post.message.getAuthorId()));
        if (text.equals(post.message.getText())) {
            return;
        }
        Room room = roomOf(post);
        Map<Person, ReadState> before = new HashMap<>();
        room.accessStart.keySet().forEach(person -> before.put(person, world.readState(person, room)));
        write(post, text);
        tell("message.updated", post);
        before.forEach((person, state) -> {
            if (!state.equals(world.readState(person, room))) {
                tellReadState(person, room);
            }
        });
    }

    void delete(String id) {
        Post post = seen(id);
        turn.permit(turn.is(post.message.getAuthorId())
                || (turn.isModerator() && !roomOf(post).channel.getDm()));
        if (!post.message.getDeleted()) {
            remove(post);
        }
    }

    void remove(Post post) {
        post.message.clearText().setDeleted(true);
        post.reactors.clear();
        tell("message.deleted", post);
        tellRootOf(post);
    }

    void react(String id, String emoji, boolean add) {
        Post post = live(id);
        Set<String> reactors = post.reactors.computeIfAbsent(emoji, absent -> new HashSet<>());
        if (add ? reactors.add(turn.me().id()) : reactors.remove(turn.me().id())) {
            tell("message.updated", post);
        }
        post.reactors.values().removeIf(Set::isEmpty);
    }

    void markRead(String channelId, long seq) {
        Person me = turn.member();
        long upTo = seq == 0 ? turn.headBefore : Math.min(seq, turn.headBefore);
        List<Room> rooms = channelId.isEmpty()
                ? world.rooms.values().stream()
                        .filter(room -> world.sees(me, room) && hasUnreadAndMoves(world.readState(me, room), upTo))
                        .toList()
                : List.of(seenRoom(channelId));
        for (Room room : rooms) {
            room.lastRead.merge(me, upTo, Math::max);
            tellReadState(me, room);
        }
        assertThat(turn.response.getReadStatesList())
                .containsExactlyInAnyOrderElementsOf(
                        rooms.stream().map(room -> world.readState(me, room)).toList());
    }

    private static boolean hasUnreadAndMoves(ReadState state, long upTo) {
        return state.getUnreadCount() + state.getMentionCount() > 0 && upTo > state.getLastReadSeq();
    }

    private static void write(Post post, String text) {
        post.message.setText(text).clearMentionIds();
        MENTION.matcher(text).results().map(found -> found.group(1)).distinct().forEach(post.message::addMentionIds);
    }

    private void tell(String type, Post post) {
        post.message.setSeq(turn.tellChannel(type, post.message.getId(), roomOf(post), person -> true));
    }

    private void tellRootOf(Post reply) {
        Post root = world.posts.get(reply.message.getThreadRootId());
        if (root != null) {
            tell("message.updated", root);
        }
    }

    private void tellReadState(Person person, Room room) {
        turn.tellChannel("read_state.updated", room.channel.getId() + person.id(), room, person::equals);
    }

    private Room roomOf(Post post) {
        return world.rooms.get(post.message.getChannelId());
    }

    private Room seenRoom(String id) {
        Room room = found(world.rooms.get(id));
        require(world.sees(turn.me(), room), Code.NOT_FOUND);
        return room;
    }

    private Post seen(String id) {
        Post post = found(world.posts.get(id));
        seenRoom(post.message.getChannelId());
        return post;
    }

    private Post live(String id) {
        Post post = seen(id);
        require(!post.message.getDeleted(), Code.NOT_FOUND);
        return post;
    }
}
