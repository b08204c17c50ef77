package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.json;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.records;
import static dev.tideline.it.TestTenant.say;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static dev.tideline.it.TestTenant.unsay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.TidelineClient;
import dev.tideline.domain.wire.Wire;
import dev.tideline.kafka.Topics;
import dev.tideline.schemas.EventsTopic;
import dev.tideline.v1.AddReactionRequest;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Change;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.EditMessageRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Message;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.SendMessageRequest;
import dev.tideline.v1.UpdateMemberRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every erasing operation runs once on one server, which is then left idle until its deadline. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ErasureIT {
    private static final Duration ERASE_WITHIN = Duration.ofSeconds(12);

    private final TestServer server = new TestServer("--tideline.log.erase-within=" + ERASE_WITHIN.toSeconds() + "s");
    private final DataProbe probe = new DataProbe(server);

    private TestTenant tenant;
    private TestTenant reborn;
    private TidelineClient ann;
    private SendMessageRequest firstSend;
    private Message doomed;
    private Map<String, Set<String>> foundBefore;
    private Map<String, Set<String>> foundAfter;
    private List<Event> replayedAtOnce;

    enum Text {
        MESSAGE,
        EDITED_MESSAGE,
        RECORD,
        UPDATED_RECORD,
        CHANNEL_MESSAGE,
        BRAND_NAME,
        BRAND_RECORD,
        BRAND_PAYLOAD,
        WORKSPACE_NAME,
        WORKSPACE_RECORD,
        WORKSPACE_BRAND_RECORD,
        MEMBER_NAME,
        MEMBER_MESSAGE,
        MEMBER_RECORD,
        MEMBER_PAYLOAD,
        TENANT_MESSAGE,
        TENANT_RECORD,
        TENANT_PAYLOAD,
        TENANT_CHANNEL_NAME,
        TENANT_DELETED_CHANNEL_NAME,
        OBJECT_PAYLOAD,
        OBJECT_METADATA,
        OBJECT_PUBLISHED,
        BRAND_APPENDED,
        MEMBER_APPENDED,
        TENANT_APPENDED,
        KEPT_APPENDED_LATER,
        KEPT_MESSAGE,
        KEPT_RECORD_OF_A_REUSED_ID,
        KEPT_MESSAGE_OF_THE_NEW_TENANT;

        /** No two are alike, so that compression leaves each whole in some file. */
        String text() {
            return "ABCDEFGHIJKLMNOPQRSTUVWXYZ#$%&*+".charAt(List.of(values()).indexOf(this))
                    + new Random(name().hashCode())
                            .ints(16, 'A', 'Z' + 1)
                            .mapToObj(Character::toString)
                            .collect(Collectors.joining());
        }

        boolean isKept() {
            return name().startsWith("KEPT");
        }
    }

    @BeforeAll
    void writeThenEraseThenWait() {
        server.start();
        tenant = new TestTenant(server);
        ann = tenant.addMember("ann");
        String general = tenant.addChannel("general");
        List<Runnable> erasures = List.of(
                message(general), record(), channel(), brand(), workspace(), object(), member(general), wholeTenant());
        say(ann, general, Text.KEPT_MESSAGE.text());
        List<String> texts = Stream.of(Text.values()).map(Text::text).toList();
        foundBefore = await().atMost(ERASE_WITHIN)
                .until(() -> probe.find(texts), found -> isStored(found, Text.KEPT_MESSAGE));

        erasures.forEach(Runnable::run);
        replayedAtOnce = tenant.replay("ann", after(0));
        try {
            await().atMost(ERASE_WITHIN).pollInterval(Duration.ofMillis(500)).until(() -> {
                foundAfter = probe.find(texts);
                return Stream.of(Text.values()).allMatch(text -> text.isKept() == foundAfter.containsKey(text.text()));
            });
        } catch (org.awaitility.core.ConditionTimeoutException e) {
            // The tests below name what is left, and where.
        }
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "KEPT.*")
    void erasedTextWasStoredAndIsNowInNoTopicStoreOrFile(Text text) {
        assertThat(foundBefore.get(text.text())).contains(Topics.EVENTS, DataProbe.FILES);
        assertThat(foundAfter.getOrDefault(text.text(), Set.of())).isEmpty();
    }

    @Test
    void theSearchReachesEveryPlace() {
        assertThat(foundBefore.get(Text.MESSAGE.text()))
                .contains(Topics.EVENTS, Topics.CHANGELOG, DataProbe.PROJECTOR_ROWS, DataProbe.GATEWAY_ROWS);
        assertThat(foundBefore.get(Text.RECORD.text())).contains(Topics.CHANGELOG, DataProbe.PROJECTOR_ROWS);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "KEPT.*")
    void theRestStays(Text text) {
        assertThat(foundAfter.get(text.text())).contains(Topics.EVENTS, Topics.CHANGELOG, DataProbe.PROJECTOR_ROWS);
    }

    @Test
    void replayLosesTheTextAtOnce() {
        assertThat(Stream.of(Text.values())
                        .filter(text -> replayedAtOnce.toString().contains(text.text())))
                .containsExactly(Text.KEPT_MESSAGE);
        assertThat(replayedAtOnce)
                .extracting(Event::getMessageCreated)
                .contains(doomed.toBuilder().clearText().build());
    }

    @Test
    void aRepeatedKeyGivesTheFirstResponseWithoutItsText() {
        assertThat(ann.operate(firstSend, "first").getMessage())
                .isEqualTo(doomed.toBuilder().clearText().build());
    }

    @Test
    void aDirectConsumerGetsEachEventOnceWithTheRedactedOnesLater() {
        List<Long> seqs = probe.events(tenant).stream().map(Envelope::getSeq).toList();
        assertThat(seqs).containsExactlyInAnyOrderElementsOf(seqs(1, state(ann).getSeq()));
        Map<Boolean, List<Long>> byRedaction = probe.eventRecords(tenant).stream()
                .collect(Collectors.partitioningBy(
                        record -> EventsTopic.isRedaction(record.headers()),
                        Collectors.mapping(
                                record -> Wire.decode(Envelope.parser(), record.value())
                                        .getSeq(),
                                Collectors.toList())));
        assertThat(byRedaction.get(false)).isSorted();
        assertThat(byRedaction.get(true)).contains(doomed.getCreatedSeq());
    }

    @Test
    void aRedactionHasACloudEventsIdOfItsOwn() {
        assertThat(probe.eventRecords(tenant))
                .allSatisfy(record -> assertThat(tenant.id + "/"
                                + new String(
                                        record.headers()
                                                .lastHeader(EventsTopic.ID_HEADER)
                                                .value(),
                                        UTF_8))
                        .isEqualTo(new String(record.key(), UTF_8)
                                + (EventsTopic.isRedaction(record.headers()) ? "-redacted" : "")));
    }

    @Test
    void aDeletedTenantLeavesOnlyTheEventOfItsDeletion() {
        assertThat(probe.events(reborn))
                .extracting(Envelope::getType)
                .containsExactly(
                        "tenant.deleted", "tenant.created", "member.joined", "channel.created", "message.created");
    }

    @Test
    void aGatewayRebuiltFromTheCompactedTopicMissesNothing() {
        GetStateResponse snapshot = state(tenant.staff);
        List<Change> feed = feed(tenant.staff, "", FeedFilter.ALL);
        List<Event> newLife = reborn.replay("ann", after(0));

        probe.restartWithEmptyDisks();

        assertThat(state(tenant.staff).toBuilder().clearPresences().build())
                .isEqualTo(snapshot.toBuilder().clearPresences().build());
        assertThat(feed(tenant.staff, "", FeedFilter.ALL)).isEqualTo(feed);
        assertThat(tenant.replay("ann", after(0))).isEqualTo(replayedAtOnce);
        assertThat(reborn.replay("ann", after(0)))
                .isEqualTo(newLife)
                .extracting(Event::getSeq)
                .containsExactly(2L, 3L, 4L);
        assertThat(records(tenant.staff))
                .extracting(record -> record.getFields())
                .containsExactly(json(Text.KEPT_RECORD_OF_A_REUSED_ID.text()));
    }

    private static boolean isStored(Map<String, Set<String>> found, Text text) {
        return found.getOrDefault(text.text(), Set.of())
                .containsAll(Set.of(DataProbe.PROJECTOR_ROWS, DataProbe.GATEWAY_ROWS));
    }

    // Each of these writes its texts, and returns what erases them.

    private Runnable message(String channel) {
        firstSend = SendMessageRequest.newBuilder()
                .setChannelId(channel)
                .setText(Text.MESSAGE.text())
                .build();
        doomed = ann.operate(firstSend, "first").getMessage();
        ann.operate(EditMessageRequest.newBuilder()
                .setId(doomed.getId())
                .setText(Text.EDITED_MESSAGE.text())
                .build());
        ann.operate(AddReactionRequest.newBuilder()
                .setMessageId(doomed.getId())
                .setEmoji("+1")
                .build());
        ann.operate(firstSend.toBuilder()
                .setText("a reply")
                .setThreadRootId(doomed.getId())
                .build());
        return () -> unsay(ann, doomed.getId());
    }

    private Runnable record() {
        tenant.staff.operate(note("reused", Text.RECORD.text()).build());
        tenant.staff.operate(note("reused", Text.UPDATED_RECORD.text()).build());
        return () -> {
            tenant.staff.operate(DeleteRecordRequest.newBuilder()
                    .setEntity("note")
                    .setId("reused")
                    .build());
            tenant.staff.operate(
                    note("reused", Text.KEPT_RECORD_OF_A_REUSED_ID.text()).build());
        };
    }

    private Runnable object() {
        append(
                tenant,
                payload(Text.OBJECT_PAYLOAD)
                        .addObjectIds("o-2")
                        .addObjectIds("c-1")
                        .putMetadata("by", Text.OBJECT_METADATA.text()));
        tenant.publish(
                payload(Text.OBJECT_PUBLISHED).addObjectIds("c-1").putMetadata("by", Text.OBJECT_METADATA.text()));
        return () -> {
            tenant.staff.operate(
                    EraseObjectRequest.newBuilder().setObjectId("c-1").build());
            append(tenant, payload(Text.KEPT_APPENDED_LATER).addObjectIds("c-1"));
        };
    }

    private static void append(TestTenant to, NewEvent.Builder event) {
        to.staff.operate(AppendRequest.newBuilder().addEvents(event).build());
    }

    private Runnable channel() {
        String channel = tenant.addChannel("doomed");
        say(ann, channel, Text.CHANNEL_MESSAGE.text());
        return () -> tenant.staff.operate(
                DeleteChannelRequest.newBuilder().setId(channel).build());
    }

    private Runnable brand() {
        String brand = tenant.addBrand(tenant.addWorkspace("stays"), Text.BRAND_NAME.text());
        tenant.staff.operate(
                note("brand", Text.BRAND_RECORD.text()).setBrandId(brand).build());
        tenant.publish(payload(Text.BRAND_PAYLOAD).setBrandId(brand));
        append(tenant, payload(Text.BRAND_APPENDED).setBrandId(brand).addObjectIds("o-1"));
        return () -> tenant.staff.operate(
                DeleteBrandRequest.newBuilder().setId(brand).build());
    }

    private Runnable workspace() {
        String workspace = tenant.addWorkspace(Text.WORKSPACE_NAME.text());
        String brand = tenant.addBrand(workspace, Text.WORKSPACE_NAME.text());
        tenant.staff.operate(note("workspace", Text.WORKSPACE_RECORD.text())
                .setWorkspaceId(workspace)
                .build());
        tenant.staff.operate(note("its-brand", Text.WORKSPACE_BRAND_RECORD.text())
                .setBrandId(brand)
                .build());
        return () -> tenant.staff.operate(
                DeleteWorkspaceRequest.newBuilder().setId(workspace).build());
    }

    private Runnable member(String channel) {
        TidelineClient bob = tenant.addMember("bob", Text.MEMBER_NAME.text());
        bob.operate(UpdateMemberRequest.newBuilder()
                .setId("bob")
                .setDisplayName(Text.MEMBER_NAME.text() + " II")
                .build());
        say(bob, channel, Text.MEMBER_MESSAGE.text());
        bob.operate(note("own", Text.MEMBER_RECORD.text()).setMemberId("bob").build());
        tenant.publish(payload(Text.MEMBER_PAYLOAD).setMemberId("bob"));
        append(tenant, payload(Text.MEMBER_APPENDED).setMemberId("bob"));
        return () -> tenant.staff.operate(
                EraseMemberRequest.newBuilder().setId("bob").build());
    }

    private Runnable wholeTenant() {
        reborn = new TestTenant(server);
        say(reborn.addMember("ann"), reborn.addChannel(Text.TENANT_CHANNEL_NAME.text()), Text.TENANT_MESSAGE.text());
        reborn.staff.operate(note("any", Text.TENANT_RECORD.text()).build());
        reborn.publish(payload(Text.TENANT_PAYLOAD));
        append(reborn, payload(Text.TENANT_APPENDED).addObjectIds("o-1"));
        String channel = reborn.addChannel(Text.TENANT_DELETED_CHANNEL_NAME.text());
        reborn.staff.operate(DeleteChannelRequest.newBuilder().setId(channel).build());
        return () -> {
            reborn = reborn.deleteAndCreateAgain();
            say(reborn.addMember("ann"), reborn.addChannel("anew"), Text.KEPT_MESSAGE_OF_THE_NEW_TENANT.text());
        };
    }

    private static NewEvent.Builder payload(Text text) {
        return event("order.placed").setPayload(json(text.text()));
    }
}
