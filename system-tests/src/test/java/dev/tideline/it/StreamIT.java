package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.Event;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import dev.tideline.v1.SendTypingRequest;
import dev.tideline.v1.SetPresenceRequest;
import dev.tideline.v1.SubscribeRequest;
import dev.tideline.v1.TypingEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Subscribe: replay, live delivery, slow readers and the events that are not saved. */
class StreamIT {
    private final TestTenant tenant = new TestTenant(TestServer.shared());
    private final TidelineClient ann = tenant.addMember("ann");
    private final String annToken = tenant.token("ann");

    @Test
    void replayRunsIntoLiveDeliveryWithNoGapOrRepeat() {
        long first = state(ann).getSeq() + 1;
        tenant.publish(1000, own());
        CompletableFuture<Void> writer =
                CompletableFuture.runAsync(() -> IntStream.range(0, 30).forEach(count -> tenant.publish(10, own())));
        try (RawStream stream = tenant.subscribe(annToken, after(first - 1).addChanges("order.*"))) {
            assertThat(stream.next().hasHeartbeat()).as("the first frame").isTrue();
            List<Event> events = new ArrayList<>(stream.replay());
            writer.join();
            long last = tenant.publish(own());
            events.addAll(stream.through(event -> event.getSeq() == last));

            assertThat(events).extracting(Event::getSeq).isEqualTo(seqs(first, last));
        }
    }

    @Test
    void businessEventsComeOnlyWhenAskedFor() {
        long head = state(ann).getSeq();
        tenant.publish(own(), event("cart.filled").setMemberId("ann"), event("order.hidden"));

        assertThat(tenant.replay("ann", after(head))).isEmpty();
        assertThat(tenant.replay("ann", after(head).addChanges("order.*")))
                .extracting(Event::getSeq)
                .containsExactly(head + 1);
    }

    @Test
    void aFutureSeqOrAnotherEpochResyncsAndGoesOnLive() {
        for (SubscribeRequest.Builder request : List.of(after(1_000), after(1).setEpoch("0123456789abcdef"))) {
            long head = state(ann).getSeq();
            try (RawStream stream = tenant.subscribe(annToken, request.addChanges("*"))) {
                assertThat(stream.replay())
                        .singleElement()
                        .returns(true, Event::getResync)
                        .returns(head, Event::getResumeSeq);
                long next = tenant.publish(own());
                assertThat(stream.through(Event::hasChange))
                        .extracting(Event::getSeq)
                        .containsExactly(next);
            }
        }
    }

    @Test
    void aStalledReaderIsDroppedAfterAnUnbrokenRunAndAPromptOneIsNot() {
        tenant.addMember("bob");
        String workspace = tenant.addWorkspace("north");
        tenant.grant("ann", workspace, "");
        tenant.grant("bob", workspace, "");
        long first = state(ann).getSeq() + 1;
        long last = first + 5999;
        NewEvent.Builder large =
                event("order.paid").setWorkspaceId(workspace).addAllObjectIds(Collections.nCopies(30, "x".repeat(100)));
        try (RawStream stalled = tenant.follow(annToken);
                RawStream prompt = tenant.follow(tenant.token("bob"))) {
            await().until(() -> state(ann).getPresencesCount() == 2);
            CompletableFuture<List<Event>> promptly =
                    CompletableFuture.supplyAsync(() -> prompt.through(event -> event.getSeq() == last));
            IntStream.range(0, 6).forEach(count -> tenant.publish(1000, large));
            assertThat(promptly.join()).extracting(Event::getSeq).isEqualTo(seqs(first, last));

            // Reading would prevent the drop, so it is seen by the member going offline.
            await().atMost(Duration.ofSeconds(20)).until(() -> state(ann).getPresencesCount() == 1);
            List<Long> sent = new ArrayList<>();
            assertThatThrownBy(() -> stalled.through(event -> event.hasChange() && !sent.add(event.getSeq())))
                    .hasMessageContainingAll("resource_exhausted", "512");
            long reached = first + sent.size() - 1;
            assertThat(sent).isEqualTo(seqs(first, reached));
            assertThat(tenant.replay("ann", after(reached).addChanges("*")))
                    .extracting(Event::getSeq)
                    .isEqualTo(seqs(reached + 1, last));
        }
    }

    @Test
    void typingReachesThoseWhoSeeTheChannelAndIsNotSaved() {
        TidelineClient bob = tenant.addMember("bob");
        tenant.addMember("eve");
        String secret = tenant.addChannel("secret", "ann", "bob");
        String open = tenant.addChannel("open");
        long head = state(ann).getSeq();
        try (RawStream insider = tenant.follow(annToken);
                RawStream outsider = tenant.follow(tenant.token("eve"))) {
            for (String channel : List.of(secret, open)) {
                bob.read(
                        Query.SEND_TYPING,
                        SendTypingRequest.newBuilder().setChannelId(channel).build());
            }

            Event typing = insider.first(Event::hasTyping);
            assertThat(typing.getSeq()).isZero();
            assertThat(typing.getTyping())
                    .returns(secret, TypingEvent::getChannelId)
                    .returns("bob", TypingEvent::getMemberId);
            assertThat(outsider.first(Event::hasTyping).getTyping().getChannelId())
                    .isEqualTo(open);
            assertThat(state(ann).getSeq()).isEqualTo(head);
        }
    }

    @Test
    void presenceFollowsAMembersStreamsAndItsChoice() {
        TidelineClient bob = tenant.addMember("bob");
        try (RawStream watcher = tenant.subscribe(annToken, after(0).setSkipPresence(false))) {
            watcher.replay();
            Supplier<PresenceEvent> nextOfBob = () -> watcher.first(
                            event -> event.getPresence().getMemberId().equals("bob"))
                    .getPresence();
            RawStream stream = tenant.follow(tenant.token("bob"));
            try (stream) {
                assertThat(nextOfBob.get().getStatus()).isEqualTo(PresenceStatus.PRESENCE_STATUS_ONLINE);

                bob.read(
                        Query.SET_PRESENCE,
                        SetPresenceRequest.newBuilder()
                                .setStatus(PresenceStatus.PRESENCE_STATUS_AWAY)
                                .build());
                PresenceEvent away = nextOfBob.get();
                assertThat(away.getStatus()).isEqualTo(PresenceStatus.PRESENCE_STATUS_AWAY);
                assertThat(state(ann).getPresencesList()).contains(away);
            }
            assertThat(nextOfBob.get().getStatus()).isEqualTo(PresenceStatus.PRESENCE_STATUS_OFFLINE);
            assertThat(state(ann).getPresencesList())
                    .extracting(PresenceEvent::getMemberId)
                    .containsExactly("ann");
        }
    }

    private static NewEvent.Builder own() {
        return event("order.paid").setMemberId("ann");
    }
}
