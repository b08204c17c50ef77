package dev.tideline.projector.engine;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What others may and may not do while an operation goes on in slices. PromisesTest checks what the slices add up to. */
class JobsTest {
    private static final Caller OTHER = STAFF.toBuilder().setTenant("other").build();
    private static final Operation SWITCH = Calls.operation(STAFF, "SetChannelMode", "mode: CHANNEL_MODE_OPT_IN");

    private final MemoryProjector projector = MemoryProjector.withMembers("al", "bo");
    private final List<String> channels =
            Stream.generate(() -> projector.newChannel("")).limit(10).toList();

    @BeforeEach
    void sliceEverything() {
        projector.call(Calls.operation(OTHER, "CreateTenant", ""));
        channels.forEach(id -> projector.as("al", "SendMessage", "channel_id: %s text: 'hello'", id));
        projector.sliceBytes = 1;
        projector.restart();
    }

    @Test
    void nobodyReadsOrWritesAHalfSwitchedTenantAndOthersGoOn() {
        start(SWITCH);

        assertThat(projector.ask(Calls.query(client("al"), "GetState", "")).hasMovedTo())
                .isTrue();
        assertThat(projector.ask(Calls.query(OTHER, "GetState", "")).hasResult())
                .isTrue();
        assertThat(replyTo(Calls.operation(client("al"), "SendMessage", "channel_id: %s text: 'x'", channels.get(9)))
                        .getDeferred())
                .isTrue();
        assertThat(replyTo(Calls.operation(OTHER, "Publish", "events {type: 'a.b'}"))
                        .hasResponse())
                .isTrue();
    }

    @Test
    void aJobEndsByItselfAcrossRestartsAndItsOutcomeWaitsForTheCaller() {
        Operation keyed = Calls.keyed("k", SWITCH);
        Operation await = start(keyed);
        finishJobs();
        long head = projector.head();
        projector.staff("Publish", "events {type: 'a.b'}");

        assertThat(projector.state(client("al")).getChannelsList()).isEmpty();
        assertThat(projector.call(await).getSeq()).isEqualTo(head);
        assertThat(projector.call(keyed).getSeq()).isEqualTo(head);
    }

    @Test
    void aMemberWhoIsBeingErasedIsOutAtOnceAndItsTenantGoesOn() {
        projector.staff("UpdateMember", "id: 'al' permission: PERMISSION_ADMIN");
        Operation await = start(Calls.operation(client("al"), "EraseMember", "id: 'al'"));

        assertThatThrownBy(() -> projector.state(client("al"))).hasMessageContaining("not a member");
        assertThat(replyTo(Calls.operation(STAFF, "Publish", "events {type: 'a.b'}"))
                        .hasResponse())
                .isTrue();
        assertThat(replyTo(Calls.operation(STAFF, "AddMember", "id: 'al'")).getDeferred())
                .isTrue();
        assertThat(projector.state(client("bo")).getReadStatesList()).anyMatch(state -> state.getUnreadCount() > 0);

        assertThat(projector.call(await).getSeq()).isEqualTo(projector.head());
        assertThat(projector.state(client("bo")).getReadStatesList()).allMatch(state -> state.getUnreadCount() == 0);
    }

    @Test
    void aJobThatIsRefusedLateLeavesNothingAndFreesItsTenantAndKey() {
        long head = projector.head();
        Operation create = Calls.keyed(
                "k", Calls.operation(STAFF, "CreateChannel", "name: 'x' member_ids: ['al', 'bo', 'nobody']"));

        assertThatThrownBy(() -> projector.call(start(create))).hasMessageContaining("'nobody' was not found");
        assertThat(projector.head()).isEqualTo(head);
        projector.staff("AddMember", "id: 'nobody'");
        assertThat(projector.call(create).hasChannel()).isTrue();
    }

    @Test
    void anErasureEndsBesideEndlessJobsThatHoldWritesBack() {
        Operation await = start(Calls.operation(STAFF, "EraseMember", "id: 'al'"));
        for (int batch = 0; batch < 20 * channels.size(); batch++) {
            replyTo(Calls.operation(client("bo"), "MarkRead", ""));
        }

        assertThat(replyTo(await).hasResponse()).isTrue();
    }

    @Test
    void aJobGoesWithItsTenant() {
        Operation await = start(Calls.operation(STAFF, "EraseMember", "id: 'al'"));
        projector.staff("DeleteTenant", "tenant: %s", Calls.TENANT);
        projector.staff("CreateTenant", "");

        assertThatThrownBy(() -> projector.call(await)).hasMessageContaining("tenant was deleted");
        assertThat(projector.run(List.of()).jobsPending()).isFalse();
        assertThat(projector.head()).isOne();
    }

    /** Returns what asks for its outcome. */
    private Operation start(Operation operation) {
        Reply reply = replyTo(operation);
        assertThat(reply.hasRunningJob()).isTrue();
        return Calls.followUp(operation, reply);
    }

    @CanIgnoreReturnValue
    private Reply replyTo(Operation operation) {
        return projector.run(List.of(operation)).replies().get(0);
    }

    private void finishJobs() {
        do {
            projector.restart();
        } while (projector.run(List.of()).jobsPending());
    }
}
