package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.internal.Reply;
import dev.tideline.model.World.Room;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.projector.fixture.MemoryStore;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.ListMessagesResponse;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random histories of every operation, through the real engine and the real gateway log, against a naive model. */
class PromisesTest {
    private static final int HISTORIES = 30;
    private static final int BATCHES = 70;

    private final Set<RequestCase> succeeded = EnumSet.of(RequestCase.REQUEST_NOT_SET);
    private final Set<String> eventTypes = new HashSet<>();
    private final Set<RequestCase> sliced = EnumSet.noneOf(RequestCase.class);
    private int histories;
    private int mostUnread;
    private int mostGainers;

    @Property(tries = HISTORIES, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void everyMemberGetsJustWhatItMaySeeAndItAddsUpToItsSnapshot(@ForAll Random random) throws IOException {
        MemoryProjector projector = new MemoryProjector(new MemoryStore());
        // With the least budget, whatever can go in slices does.
        projector.sliceBytes = histories % 2 == 0 ? Engine.SLICE_BYTES : 1;
        projector.restart();
        MemoryProjector undisturbed = projector.fork();
        RandomOperations operations = new RandomOperations(random, random.nextInt(4) == 0, random.nextInt(3) == 0);
        Model model = new Model();
        Map<Caller, Follower> followers = new LinkedHashMap<>();
        try (LocalGateway gateway = new LocalGateway(projector)) {
            for (int round = 1; round <= BATCHES; round++) {
                projector.nowMs += random.nextInt(1500);
                undisturbed.nowMs = projector.nowMs;
                List<Operation> batch = operations.nextBatch(model);
                Engine.Outcome outcome = runDisturbed(projector, batch, random);
                assertThat(outcome)
                        .as("a run with restarts and sweeps, against one without")
                        .isEqualTo(run(undisturbed, batch, () -> {}));
                judge(model, batch, outcome, projector.nowMs);
                if (model.world != null) {
                    WebhookRules.checkList(projector, model.world);
                }
                gateway.take(outcome.events());
                if (random.nextBoolean()) {
                    gateway.eraseOneBlock();
                }

                followers.values().removeIf(follower -> follower.hasEnded(model.world));
                if (random.nextInt(10) == 0) {
                    gateway.restart();
                    followers.values().forEach(Follower::subscribe);
                }
                for (Caller caller : readers(model.world)) {
                    Follower follower = followers.computeIfAbsent(
                            caller,
                            absent -> new Follower(caller, model.world, projector, gateway, random.nextBoolean()));
                    // The others lag, so their views move on ahead of their cursors. In a crowd, most do.
                    if (round == BATCHES || random.nextInt(followers.size()) < 7) {
                        follower.checkLive();
                        follower.checkReplay(random);
                    }
                    if (round == BATCHES || random.nextInt(followers.size() * 2) == 0) {
                        follower.checkFeed();
                        checkReads(projector, model.world, caller, random);
                        HistoryRules.checkRead(projector, model.world, caller, operations.matches(), random);
                    }
                }
            }
        }
        if (++histories == HISTORIES) {
            checkCoverage();
        }
    }

    /** The property proves little unless its histories reach every operation and event, a spilt tally and a crowd. */
    private void checkCoverage() {
        assertThat(succeeded).containsExactlyInAnyOrder(RequestCase.values());
        assertThat(eventTypes)
                .containsAll(
                        Arrays.stream(OwnType.values()).map(OwnType::typeName).toList());
        assertThat(sliced)
                .containsExactlyInAnyOrder(
                        RequestCase.DELETE_WORKSPACE,
                        RequestCase.SET_MEMBER_ROLES,
                        RequestCase.ERASE_MEMBER,
                        RequestCase.DELETE_ROLE,
                        RequestCase.CREATE_CHANNEL,
                        RequestCase.ADD_CHANNEL_MEMBERS,
                        RequestCase.REMOVE_CHANNEL_MEMBERS,
                        RequestCase.SET_CHANNEL_MODE,
                        RequestCase.MARK_READ);
        assertThat(mostUnread).isGreaterThan(64);
        assertThat(mostGainers).isGreaterThan(64);
    }

    private Engine.Outcome run(MemoryProjector projector, List<Operation> batch, Runnable betweenSlices) {
        if (projector.sliceBytes == Engine.SLICE_BYTES) {
            return projector.run(batch);
        }
        List<Reply> replies = new ArrayList<>();
        List<SavedEvent> events = new ArrayList<>();
        for (Operation operation : batch) {
            Engine.Outcome outcome = projector.finish(operation, () -> {
                sliced.add(operation.getRequestCase());
                betweenSlices.run();
            });
            replies.addAll(outcome.replies());
            events.addAll(outcome.events());
        }
        return new Engine.Outcome(replies, events, false);
    }

    private Engine.Outcome runDisturbed(MemoryProjector projector, List<Operation> batch, Random random) {
        if (random.nextInt(3) == 0) {
            projector.restart();
        }
        MemoryProjector afterAbort = random.nextInt(4) == 0 ? projector.fork() : null;
        Engine.Outcome outcome = run(projector, batch, projector::restart);
        if (afterAbort != null) {
            assertThat(run(afterAbort, batch, () -> {}))
                    .as("the same batch again")
                    .isEqualTo(outcome);
            assertThat(afterAbort.store.rows().equals(projector.store.rows()))
                    .as("it leaves the same bytes")
                    .isTrue();
        }
        for (int sweeps = random.nextInt(-10, 10); sweeps > 0; sweeps--) {
            projector.sweep();
        }
        return outcome;
    }

    private void judge(Model model, List<Operation> batch, Engine.Outcome outcome, long nowMs) {
        Map<String, List<Envelope>> byRequest = outcome.events().stream()
                .map(event -> Wire.decode(Envelope.parser(), event.encoded()))
                .collect(Collectors.groupingBy(Envelope::getRequestId));
        for (int index = 0; index < batch.size(); index++) {
            Operation operation = batch.get(index);
            Reply reply = outcome.replies().get(index);
            List<Envelope> events = byRequest.getOrDefault(operation.getRequestId(), List.of());
            try {
                model.judge(operation, reply, events, nowMs);
            } catch (AssertionError e) {
                throw new AssertionError(e.getMessage() + "\nfor " + operation + "which got " + reply, e);
            }
            if (operation.hasTestWebhook() && reply.hasResponse()) {
                // The one operation that never has an event.
                succeeded.add(operation.getRequestCase());
            }
            for (Envelope event : events) {
                succeeded.add(operation.getRequestCase());
                eventTypes.add(event.getType());
                if (event.getType().equals("channel.created")) {
                    mostGainers = Math.max(
                            mostGainers,
                            MemberSets.read(event.getAudience().getMemberNumbers())
                                    .getCardinality());
                }
            }
        }
    }

    private static List<Caller> readers(World world) {
        return world == null
                ? List.of()
                : Stream.concat(
                                Stream.of(Calls.STAFF, Calls.staff("bo")),
                                world.members.keySet().stream().map(Calls::client))
                        .toList();
    }

    private void checkReads(MemoryProjector projector, World world, Caller caller, Random random) {
        assertThat(projector
                        .read(ListRecordsResponse.parser(), Calls.query(caller, "ListRecords", ""))
                        .getRecordsList())
                .containsExactlyInAnyOrderElementsOf(world.records.values().stream()
                        .filter(record -> world.seesScope(caller, World.scopeOf(record)))
                        .toList());
        projector
                .state(caller)
                .getReadStatesList()
                .forEach(state -> mostUnread = Math.max(mostUnread, state.getUnreadCount()));
        if (world.rooms.isEmpty()) {
            return;
        }
        Room room = List.copyOf(world.rooms.values()).get(random.nextInt(world.rooms.size()));
        if (!world.sees(world.personOf(caller), room)) {
            assertThatThrownBy(() -> history(projector, caller, room, "")).hasMessageEndingWith("was not found");
            return;
        }
        List<Message> history = history(projector, caller, room, "");
        assertThat(history).isEqualTo(world.history(room, ""));
        history.stream()
                .filter(root -> root.getReplyCount() > 0)
                .forEach(root -> assertThat(history(projector, caller, room, root.getId()))
                        .isEqualTo(world.history(room, root.getId())));
    }

    /** Page by page, without the times. */
    private static List<Message> history(MemoryProjector projector, Caller caller, Room room, String rootId) {
        List<Message> messages = new ArrayList<>();
        for (boolean more = true; more; ) {
            long before =
                    messages.isEmpty() ? 0 : messages.get(messages.size() - 1).getCreatedSeq();
            ListMessagesResponse page = projector.read(
                    ListMessagesResponse.parser(),
                    Calls.query(
                            caller,
                            "ListMessages",
                            "channel_id: %s thread_root_id: %s before_seq: %s limit: 7",
                            room.channel.getId(),
                            rootId,
                            before));
            page.getMessagesList()
                    .forEach(message -> messages.add(message.toBuilder()
                            .clearCreatedAtMs()
                            .clearEditedAtMs()
                            .build()));
            more = page.getHasMore();
        }
        return messages;
    }
}
