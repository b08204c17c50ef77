package dev.tideline.projector.tail;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.TailChunk;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.Envelope;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The newest events, as a gateway gets them from the projector. */
class TailTest {
    private static final String LONG_TEXT = "first-text ".repeat(3000);

    private final MemoryProjector projector = MemoryProjector.withMembers("al");
    private final String channel = projector.newChannel("");
    private final long start = projector.head();
    private final List<Envelope> emitted = new ArrayList<>();

    @Test
    void aLongTextIsKeptOnceForAllItsReactionsAndComesBackInEach() {
        String id = run("SendMessage", "channel_id: %s text: %s", channel, LONG_TEXT);
        toggleReaction(id, 50);
        run("EditMessage", "id: %s text: %s", id, LONG_TEXT.replace("first", "other"));
        toggleReaction(id, 50);

        assertThat(projector.store.bytes()).isLessThan(5L * LONG_TEXT.length());
        assertThat(tail().equals(emitted)).isTrue();
    }

    @Test
    void anEarlierTextGoesWithTheLastEventThatHasIt() {
        String id = run("SendMessage", "channel_id: %s text: %s", channel, LONG_TEXT);
        toggleReaction(id, 150);
        run("EditMessage", "id: %s text: 'short'", id);
        toggleReaction(id, 150);
        assertThat(tail().get(0).getMessage().getMessage().getText()).isEqualTo(LONG_TEXT);

        toggleReaction(id, 150);
        assertThat(projector.store.holds("first-text")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 3000})
    void erasedTextIsNeverReadWhileTheSweeperIsBehind(int words) {
        String id = run("SendMessage", "channel_id: %s text: %s", channel, "first-text ".repeat(words));
        toggleReaction(id, 20);
        projector.sliceBytes = 1;
        projector.restart();
        projector.staff("DeleteChannel", "id: %s", channel);

        assertThat(projector.ask(Calls.query(STAFF, "Tail", "")).hasMovedTo()).isTrue();
        projector.sweepAll();
        assertThat(tail())
                .hasSize(22)
                .allMatch(event -> event.getMessage().getMessage().getText().isEmpty());
        assertThat(projector.store.holds("first-text")).isFalse();
    }

    private void toggleReaction(String id, int times) {
        for (int toggle = 0; toggle < times; toggle++) {
            run(toggle % 2 == 0 ? "AddReaction" : "RemoveReaction", "message_id: %s emoji: 'x'", id);
        }
    }

    @CanIgnoreReturnValue
    private String run(String method, String fields, Object... values) {
        Engine.Outcome outcome = projector.run(List.of(Calls.operation(client("al"), method, fields, values)));
        outcome.events().forEach(event -> emitted.add(Wire.decode(Envelope.parser(), event.encoded())));
        return outcome.replies().get(0).getResponse().getMessage().getId();
    }

    private List<Envelope> tail() {
        List<Envelope> events = new ArrayList<>();
        for (long after = start;
                after < projector.head();
                after = events.get(events.size() - 1).getSeq()) {
            projector
                    .read(TailChunk.parser(), Calls.query(STAFF, "Tail", "after_seq: %s", after))
                    .getEventsList()
                    .forEach(event -> events.add(Wire.decode(Envelope.parser(), event)));
        }
        return events;
    }
}
