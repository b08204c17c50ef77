package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.model.World.Fact;
import dev.tideline.model.World.Person;
import dev.tideline.model.World.Room;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Permission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One operation in the model. The model decides the outcome, the events and who sees them; from the engine it takes only
 * what is Tideline's to choose: new ids, and the seq of each event that the model expects.
 */
final class Turn {
    final World world;
    final Caller caller;
    final OperationResponse response;
    final long headBefore;
    final long nowMs;
    /** The state has changed, whether or not anyone is told. */
    boolean changed;

    private final List<Envelope> unclaimed;
    private final Map<String, Long> lastSeqAbout = new HashMap<>();

    Turn(World world, Caller caller, OperationResponse response, List<Envelope> events, long headBefore, long nowMs) {
        this.world = world;
        this.caller = caller;
        this.response = response;
        this.headBefore = headBefore;
        this.nowMs = nowMs;
        unclaimed = new ArrayList<>(events);
    }

    static void require(boolean holds, Code otherwise) {
        if (!holds) {
            throw otherwise.because("by the model");
        }
    }

    static <T> T found(T thing) {
        require(thing != null, Code.NOT_FOUND);
        return thing;
    }

    Person me() {
        return world.personOf(caller);
    }

    Person member() {
        permit(me() != null);
        return me();
    }

    boolean isAdmin() {
        return caller.getStaff() || me().member.getPermission() == Permission.PERMISSION_ADMIN;
    }

    boolean isModerator() {
        return isAdmin() || me().member.getPermission() == Permission.PERMISSION_MODERATOR;
    }

    boolean is(String subject) {
        return caller.getSubject().equals(subject);
    }

    void permit(boolean allowed) {
        require(allowed, Code.PERMISSION_DENIED);
    }

    List<Person> people(List<String> ids) {
        return ids.stream().map(id -> found(world.members.get(id))).toList();
    }

    List<String> roleIds(List<String> ids) {
        return ids.stream()
                .distinct()
                .map(id -> found(world.roles.get(id)).getId())
                .toList();
    }

    long tellEveryone(String type, String about) {
        return tell(type, about, false, (reader, seq) -> true);
    }

    long tellScope(String type, String about, String scope) {
        return tell(type, about, true, (reader, seq) -> world.seesScope(reader, scope));
    }

    /** It reaches those of {@code among} who see the channel now, and have since the event. */
    long tellChannel(String type, String about, Room room, Predicate<Person> among) {
        return tell(type, about, false, (reader, seq) -> {
            Person person = world.personOf(reader);
            return among.test(person) && room.accessStart.getOrDefault(person, Long.MAX_VALUE) <= seq;
        });
    }

    /** Compares who should see the channel with who did, and expects the events that say so. */
    void settleSight(Room room) {
        String id = room.channel.getId();
        Set<Person> seers = world.members.values().stream()
                .filter(person -> world.sees(person, room))
                .collect(Collectors.toSet());
        Set<Person> lost = new HashSet<>(room.accessStart.keySet());
        lost.removeAll(seers);
        room.accessStart.keySet().removeAll(lost);
        seers.removeAll(room.accessStart.keySet());
        if (!lost.isEmpty()) {
            tell("channel.deleted", id, false, (reader, seq) -> lost.contains(world.personOf(reader)));
        }
        if (room.touched && !room.accessStart.isEmpty()) {
            tellChannel("channel.updated", id, room, person -> true);
        }
        if (!seers.isEmpty()) {
            long seq = tellChannel("channel.created", id, room, seers::contains);
            seers.forEach(person -> room.startAccess(person, seq));
        }
        changed |= room.touched;
        room.touched = false;
    }

    /** An event that is never claimed here has no fact, so it must reach nobody. */
    private long tell(String type, String about, boolean business, BiPredicate<Caller, Long> reaches) {
        Envelope event = unclaimed.stream()
                .filter(candidate ->
                        candidate.getType().equals(type) && subjectOf(candidate).equals(about))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + type + " about " + about + " among " + unclaimed));
        long seq = event.getSeq();
        unclaimed.remove(event);
        assertThat(seq)
                .as("the order of the events about %s", about)
                .isGreaterThan(lastSeqAbout.getOrDefault(about, 0L));
        lastSeqAbout.put(about, seq);
        Set<String> hiddenFrom = world.members.keySet().stream()
                .filter(id -> business && !reaches.test(Calls.client(id), seq))
                .collect(Collectors.toSet());
        world.facts.put(seq, new Fact(business, reader -> reaches.test(reader, seq), hiddenFrom));
        changed = true;
        return seq;
    }

    private static String subjectOf(Envelope event) {
        return String.join(",", event.getObjectIdsList())
                + (event.hasReadState() ? event.getAudience().getMemberId() : "");
    }
}
