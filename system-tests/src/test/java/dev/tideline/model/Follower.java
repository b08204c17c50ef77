package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.client.MemberState;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.log.Watch;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.model.World.Person;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** One client: it takes a snapshot, follows its stream, and now and then replays from the past. */
final class Follower {
    private final Caller caller;
    private final World world;
    private final Person person;
    private final MemoryProjector projector;
    private final LocalGateway gateway;
    private final boolean wantsChanges;
    private final MemberState live;
    private final List<GetStateResponse> snapshots = new ArrayList<>();
    /** Each message as its latest event had it. A snapshot holds none, so they are checked against the history. */
    private final Map<String, Message> messages = new HashMap<>();

    private Selection selection;
    private Watch watch;
    private long cursor;
    private boolean woken;
    private boolean level;

    Follower(Caller caller, World world, MemoryProjector projector, LocalGateway gateway, boolean wantsChanges) {
        this.caller = caller;
        this.world = world;
        this.projector = projector;
        this.gateway = gateway;
        this.wantsChanges = wantsChanges;
        person = world.personOf(caller);
        snapshots.add(projector.state(caller));
        live = new MemberState(snapshots.get(0));
        cursor = live.seq();
        subscribe();
    }

    void subscribe() {
        selection = freshSelection();
        watch = gateway.log().watchers().add(selection, gateway.log().head(), () -> woken = true);
        level = false;
    }

    /** A stream must end when its tenant or its membership does. */
    boolean hasEnded(World now) {
        boolean ended = !world.equals(now) || !Objects.equals(person, world.personOf(caller));
        if (ended) {
            Refusal ending = watch.look().ending();
            assertThat(woken).as("%s is woken to end", caller.getSubject()).isTrue();
            assertThat(ending).as("the end of %s's stream", caller.getSubject()).isNotNull();
            if (!caller.getStaff()) {
                // A removal may have come just before the deletion.
                assertThat(ending.code())
                        .isIn(Code.PERMISSION_DENIED, world.equals(now) ? Code.PERMISSION_DENIED : Code.NOT_FOUND);
            }
            watch.cancel();
        }
        return ended;
    }

    /** Reads only if it was woken, and only from where its watch says that there is news, as a subscriber does. */
    void checkLive() {
        Watch.News news = watch.look();
        assertThat(news.ending()).isNull();
        long skipTo = woken ? Math.min(news.head(), news.firstPending() - 1) : news.head();
        long afterSeq = level ? Math.max(cursor, skipTo) : cursor;
        // A stream need not go back for the history that a grant opens.
        assertThat(world.seqsFor(caller, cursor, wantsChanges))
                .as("what %s was not woken for", caller.getSubject())
                .allMatch(seq -> seq > afterSeq
                        || (!caller.getStaff()
                                && world.facts.get(seq).hiddenAtFirstFrom().contains(caller.getSubject())));
        List<Event> events = gateway.eventsAfter(afterSeq, selection);
        checkDelivery("live", events, afterSeq, wantsChanges);
        events.forEach(live::apply);
        checkMessages(events);
        cursor = news.head();
        woken = false;
        level = true;

        GetStateResponse snapshot = projector.state(caller);
        GetStateResponse contents = new MemberState(snapshot).contents();
        assertThat(snapshot.getSeq()).isEqualTo(cursor);
        assertThat(contents)
                .as("%s's snapshot against the model's", caller.getSubject())
                .isEqualTo(new MemberState(
                                world.snapshot(caller).setEpoch(live.epoch()).build())
                        .contents());
        assertThat(live.contents())
                .as("%s's first snapshot plus live events", caller.getSubject())
                .isEqualTo(contents);
        snapshots.add(snapshot);
    }

    /** Replays from any seq up to one of its earlier snapshots. Call it after {@link #checkLive}. */
    void checkReplay(Random random) {
        MemberState state = new MemberState(snapshots.get(random.nextInt(snapshots.size())));
        long afterSeq = random.nextBoolean() ? state.seq() : random.nextLong(state.seq() + 1);
        List<Event> events = gateway.eventsAfter(afterSeq, freshSelection());
        checkDelivery("replay", events, afterSeq, wantsChanges);
        events.forEach(state::apply);
        assertThat(state.contents())
                .as("%s's snapshot plus replay", caller.getSubject())
                .isEqualTo(live.contents());
    }

    void checkFeed() {
        checkDelivery("feed", gateway.eventsAfter(0, gateway.feed(caller)), 0, true);
    }

    private void checkMessages(List<Event> events) {
        for (Event event : events) {
            if (event.hasChannelCreated()) {
                messages.values()
                        .removeIf(message -> message.getChannelId()
                                .equals(event.getChannelCreated().getId()));
            }
            Stream.of(event.getMessageCreated(), event.getMessageUpdated(), event.getMessageDeleted())
                    .filter(message -> !message.getId().isEmpty())
                    .forEach(message -> messages.put(message.getId(), message));
        }
        messages.values()
                .removeIf(message -> live.channel(message.getChannelId()).isEmpty());
        messages.forEach((id, message) -> assertThat(
                        message.toBuilder().clearCreatedAtMs().clearEditedAtMs().build())
                .as("%s's copy of a message, against the history", caller.getSubject())
                .isEqualTo(world.shown(world.posts.get(id))));
    }

    private Selection freshSelection() {
        return gateway.stream(caller, wantsChanges ? TypePatterns.ALL : TypePatterns.parse("changes", List.of()));
    }

    private void checkDelivery(String path, List<Event> events, long afterSeq, boolean withBusiness) {
        assertThat(events.stream().map(Event::getSeq).toList())
                .as("%s after %d for %s", path, afterSeq, caller.getSubject())
                .isEqualTo(world.seqsFor(caller, afterSeq, withBusiness));
        for (Event event : events) {
            Message message = event.hasMessageCreated() ? event.getMessageCreated() : event.getMessageUpdated();
            if (!message.getId().isEmpty()
                    && message.getText().isEmpty()
                            != world.posts.get(message.getId()).message.getDeleted()) {
                throw new AssertionError("A message's events have text just while it is live, but here is " + event);
            }
        }
    }
}
