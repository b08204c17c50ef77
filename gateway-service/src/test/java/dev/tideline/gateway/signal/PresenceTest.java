package dev.tideline.gateway.signal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.gateway.rows.Connections;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PresenceTest {
    private final Presence presence = new Presence();

    @Test
    void aMemberIsOnlineWhileAnyGatewayHasIt() {
        connect("one", "al", 100);
        connect("two", "al", 100);
        assertThat(changes(9)).containsExactly("al ONLINE");

        disconnect("one", "al");
        assertThat(changes(9)).isEmpty();

        disconnect("two", "al");
        assertThat(presence.connected()).isEmpty();
        assertThat(changes(9)).containsExactly("al OFFLINE");
        assertThat(presence.isEmpty()).isTrue();
    }

    @Test
    void whatIsUndoneBeforeItsTurnIsNotAnnounced() {
        connect("one", "al", 100);
        assertThat(changes(9)).hasSize(1);

        disconnect("one", "al");
        connect("two", "al", 100);
        connect("one", "bo", 100);
        disconnect("one", "bo");

        assertThat(changes(9)).isEmpty();
    }

    @Test
    void aDeadGatewaysMembersExpireAndALiveOnesDoNot() {
        connect("dead", "al", 100);
        connect("live", "bo", 100);
        assertThat(changes(9)).hasSize(2);
        connect("live", "bo", 200);

        presence.expire(101);

        assertThat(changes(9)).containsExactly("al OFFLINE");
    }

    @Test
    void awayLastsUntilTheMemberGoesOffline() {
        connect("one", "al", 100);
        goAway("al");
        connect("two", "al", 100);
        assertThat(changes(9)).containsExactly("al AWAY");

        disconnect("one", "al");
        disconnect("two", "al");
        connect("one", "al", 100);
        assertThat(changes(9)).containsExactly("al ONLINE");
    }

    @Test
    void aNewGatewayLearnsWhoIsAway() {
        presence.apply(
                Connections.newBuilder()
                        .setGateway("one")
                        .addConnected("al")
                        .addAway("al")
                        .build(),
                100);

        assertThat(changes(9)).containsExactly("al AWAY");
    }

    @Test
    void aChoiceWithoutAStreamDoesNothing() {
        goAway("al");

        assertThat(changes(9)).isEmpty();
        assertThat(presence.isEmpty()).isTrue();
    }

    @Test
    void changesBeyondTheBudgetWaitInOrder() {
        Stream.of("cy", "al", "bo").forEach(id -> connect("one", id, 100));

        assertThat(changes(2)).containsExactly("cy ONLINE", "al ONLINE");
        assertThat(changes(2)).containsExactly("bo ONLINE");
    }

    private void connect(String gateway, String id, long expiryMs) {
        presence.apply(
                Connections.newBuilder().setGateway(gateway).addConnected(id).build(), expiryMs);
    }

    private void disconnect(String gateway, String id) {
        presence.apply(Connections.newBuilder().setGateway(gateway).addGone(id).build(), 0);
    }

    private void goAway(String id) {
        presence.choose(PresenceEvent.newBuilder()
                .setMemberId(id)
                .setStatus(PresenceStatus.PRESENCE_STATUS_AWAY)
                .build());
    }

    private List<String> changes(int most) {
        return presence.takeChanges(most).stream()
                .map(event -> event.getMemberId() + event.getStatus().name().replace("PRESENCE_STATUS_", " "))
                .toList();
    }
}
