package dev.tideline.client;

import static dev.tideline.client.ScriptedServer.error;
import static dev.tideline.client.ScriptedServer.proto;
import static dev.tideline.client.ScriptedServer.stream;
import static dev.tideline.client.ScriptedServer.streamEndingWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.ListMembersResponse;
import dev.tideline.v1.Member;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.Role;
import dev.tideline.v1.SubscribeRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SubscriptionTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @RegisterExtension
    final ScriptedServer server = new ScriptedServer();

    private final List<Long> delivered = new CopyOnWriteArrayList<>();

    @Test
    void resumesFromTheLastEventOrHeartbeat() {
        server.answers(
                proto(snapshot(10, "e1")),
                streamEndingWith("resource_exhausted", role(11)),
                error(503, "unavailable", "restarting"),
                streamEndingWith("unauthenticated", role(12), heartbeat(40)),
                streamEndingWith("permission_denied"));

        assertEndsWith(open(Subscription.Options.DEFAULT), "permission_denied");
        assertThat(delivered).containsExactly(11L, 12L);
        assertThat(positions()).containsExactly("e1:10", "e1:11", "e1:11", "e1:40");
    }

    @Test
    void aResyncReplacesTheStateAndSkipsWhatItHolds() {
        server.answers(
                proto(snapshot(100, "e1").addRoles(Role.newBuilder().setId("gone"))),
                streamEndingWith(
                        "unavailable", Event.newBuilder().setResync(true).setResumeSeq(4), role(5), role(6)),
                proto(snapshot(5, "e2").setMembersPageToken("more")),
                proto(ListMembersResponse.newBuilder()
                        .addMembers(Member.newBuilder().setId("late"))));

        Subscription subscription = open(Subscription.Options.DEFAULT);

        assertEndsWith(subscription, "end of script");
        assertThat(delivered).containsExactly(6L);
        assertThat(subscription.state().roles()).extracting(Role::getId).containsExactly("r6");
        assertThat(subscription.state().member("late")).isPresent();
        assertThat(positions()).containsExactly("e1:100", "e2:6");
    }

    @Test
    void silenceCausesAReconnectionThatRefreshesPresence() {
        PresenceEvent online = PresenceEvent.newBuilder().setMemberId("ada").build();
        server.answers(
                proto(snapshot(10, "e1")),
                stream(heartbeat(10)),
                streamEndingWith("permission_denied", heartbeat(10).setCaughtUp(true)),
                proto(snapshot(10, "e1").addPresences(online)));

        Subscription subscription = open(Subscription.Options.DEFAULT.withMaxSilence(Duration.ofSeconds(1)));

        assertEndsWith(subscription, "permission_denied");
        assertThat(subscription.state().presences()).containsExactly(online);
    }

    @Test
    void closeEndsAQuietStream() {
        server.answers(proto(snapshot(10, "e1")), stream(role(11)));
        Subscription subscription = open(Subscription.Options.DEFAULT);
        await().until(() -> !delivered.isEmpty());

        subscription.close();

        assertThat(subscription.ended()).succeedsWithin(PATIENCE);
    }

    @Test
    void aListenersFailureIsNotTakenForADisconnection() {
        server.answers(proto(snapshot(10, "e1")), stream(role(11)));

        assertEndsWith(
                Subscription.open(server.client(), Subscription.Options.DEFAULT, (event, state) -> {
                    throw new TidelineException(ErrorCode.UNAVAILABLE, "its own call");
                }),
                "its own call");
    }

    private Subscription open(Subscription.Options options) {
        return Subscription.open(server.client(), options, (event, state) -> delivered.add(event.getSeq()));
    }

    private static void assertEndsWith(Subscription subscription, String message) {
        assertThat(subscription.ended())
                .failsWithin(PATIENCE)
                .withThrowableOfType(ExecutionException.class)
                .withMessageContaining(message);
    }

    private List<String> positions() {
        return server.requests.stream()
                .filter(request -> request.target().endsWith("/Subscribe"))
                .map(request -> TidelineClient.parse(
                        SubscribeRequest.parser(), Arrays.copyOfRange(request.body(), 5, request.body().length)))
                .map(request -> request.getEpoch() + ":" + request.getAfterSeq())
                .toList();
    }

    private static GetStateResponse.Builder snapshot(long seq, String epoch) {
        return GetStateResponse.newBuilder().setSeq(seq).setEpoch(epoch);
    }

    private static Event.Builder role(long seq) {
        return Event.newBuilder().setSeq(seq).setRoleUpdated(Role.newBuilder().setId("r" + seq));
    }

    private static Event.Builder heartbeat(long resumeSeq) {
        return Event.newBuilder().setHeartbeat(true).setResumeSeq(resumeSeq);
    }
}
