package dev.tideline.projector.repeat;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.OperationResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdempotencyTest {
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    private final MemoryProjector projector = MemoryProjector.withMembers("al", "bo");
    private final String channel = projector.newChannel("private: true member_ids: ['al', 'bo']");

    @ParameterizedTest
    @ValueSource(strings = {"00:00:00", "12:00:00", "23:59:59.999"})
    void aKeyLastsExactly24HoursWhateverTheTimeOfDay(String time) {
        projector.nowMs = Instant.parse("2027-01-05T" + time + "Z").toEpochMilli();
        OperationResponse first = projector.call(send(client("al"), "hello"));

        projector.nowMs += DAY_MS;
        projector.sweepAll();
        projector.restart();
        assertThat(projector.call(send(client("al"), "hello"))).isEqualTo(first);
        assertThat(projector.head()).isEqualTo(first.getSeq());

        projector.nowMs++;
        assertThat(projector.call(send(client("al"), "hello")).getSeq()).isEqualTo(first.getSeq() + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 24 * 400})
    void aKeyIsFoundAfterTheClockHasSteppedBackOverMidnight(int hours) {
        projector.nowMs = Instant.parse("2027-01-05T01:00:00Z").toEpochMilli();
        OperationResponse first = projector.call(send(client("al"), "hello"));
        projector.nowMs -= Duration.ofHours(hours).toMillis();
        projector.call(send(client("bo"), "a key of the earlier day"));
        projector.restart();

        assertThat(projector.call(send(client("al"), "hello"))).isEqualTo(first);
    }

    @Test
    void keysAreStillSweptAfterTheClockHasBeenFarAhead() {
        projector.nowMs += 400 * DAY_MS;
        projector.call(send(client("al"), "hello"));
        projector.nowMs += 3 * DAY_MS;
        projector.run(List.of());
        projector.sweepAll();
        projector.nowMs -= 403 * DAY_MS;
        projector.call(send(client("al"), "hello"));
        projector.nowMs += 3 * DAY_MS;
        projector.run(List.of());
        projector.sweepAll();

        assertThat(projector.store.holds("the-key")).isFalse();
    }

    @Test
    void whetherAKeyCountsDoesNotDependOnTheSweeperOrItsClock() {
        long now = projector.nowMs;
        OperationResponse first = projector.call(send(client("al"), "hello"));
        projector.nowMs += 30 * DAY_MS;
        projector.sweepAll();
        projector.nowMs = now;
        assertThat(projector.call(send(client("al"), "hello"))).isEqualTo(first);

        projector.nowMs += 30 * DAY_MS;
        projector.run(List.of());
        projector.nowMs = now;
        MemoryProjector swept = projector.fork();
        swept.sweepAll();
        assertThat(swept.call(send(client("al"), "hello"))).isEqualTo(projector.call(send(client("al"), "hello")));
    }

    @Test
    void anExpiredKeyIsSweptWithItsResponse() {
        projector.call(send(client("al"), "hello"));
        assertThat(projector.store.holds("the-key")).isTrue();

        projector.nowMs += 3 * DAY_MS;
        projector.run(List.of());
        projector.sweepAll();

        assertThat(projector.store.holds("the-key")).isFalse();
    }

    @Test
    void aRepeatInTheSameBatchMakesNoEvent() {
        Engine.Outcome outcome = projector.run(List.of(send(client("al"), "hello"), send(client("al"), "hello")));

        assertThat(outcome.events()).hasSize(1);
        assertThat(outcome.replies().get(1)).isEqualTo(outcome.replies().get(0));
    }

    @Test
    void aRepeatGivesTheFirstResponseAndNotThePresentState() {
        Operation add = keyed(STAFF, "AddMember", "id: 'cy' display_name: 'Cy'");
        OperationResponse first = projector.call(add);
        projector.staff("RemoveMember", "id: 'cy'");
        long head = projector.head();

        assertThat(projector.call(add)).isEqualTo(first);
        assertThat(projector.head()).isEqualTo(head);
    }

    @Test
    void anotherRequestMayNotUseTheKey() {
        projector.call(send(client("al"), "hello"));

        assertRefused(send(client("al"), "goodbye"), Code.ALREADY_EXISTS);
    }

    @Test
    void eachSubjectAndPlaneHasItsOwnKeys() {
        assertThat(Stream.of(client("al"), client("bo"), Calls.staff("al"))
                        .map(caller -> projector.call(send(caller, "hello")).getSeq()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRefusalDoesNotUseUpTheKey() {
        assertRefused(keyed(client("al"), "CreateRole", "name: 'crew'"), Code.PERMISSION_DENIED);

        assertThat(projector.call(send(client("al"), "hello")).hasMessage()).isTrue();
    }

    @Test
    void accessIsCheckedBeforeTheKey() {
        projector.call(send(client("al"), "hello"));
        assertRefused(keyed(client("al"), "CreateRole", "name: 'crew'"), Code.PERMISSION_DENIED);

        projector.staff("RemoveChannelMembers", "channel_id: %s member_ids: 'al'", channel);
        assertRefused(send(client("al"), "hello"), Code.NOT_FOUND);

        projector.staff("RemoveMember", "id: 'al'");
        assertRefused(send(client("al"), "hello"), Code.PERMISSION_DENIED);
    }

    @ParameterizedTest
    @CsvSource({"LeaveChannel, channel_id: %s", "DeleteChannel, id: %s", "DeleteTenant, tenant: 'acme'"})
    void anOperationThatTakesAwayItsOwnSubjectCanBeRepeated(String method, String fields) {
        Operation operation = keyed(Calls.staff("al"), method, fields, channel);

        assertThat(projector.call(operation)).isEqualTo(projector.call(operation));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRepeatDoesNotBringBackErasedText(boolean wholeChannel) {
        OperationResponse first = projector.call(send(client("al"), "hello"));
        if (wholeChannel) {
            projector.staff("DeleteChannel", "id: %s", channel);
        } else {
            projector.as("al", "DeleteMessage", "id: %s", first.getMessage().getId());
        }

        assertThat(projector.call(send(client("al"), "hello")))
                .isEqualTo(first.toBuilder()
                        .setMessage(first.getMessage().toBuilder().clearText())
                        .build());
    }

    @Test
    void aRepeatDoesNotBringBackADeletedRecord() {
        Operation put = keyed(STAFF, "PutRecord", "entity: 'note' id: 'n' fields: '{\"a\":1}'");
        projector.call(put);
        long head = projector.staff("DeleteRecord", "entity: 'note' id: 'n'").getSeq();

        assertThat(projector.call(put).getRecord().getFields()).isEmpty();
        assertThat(projector.head()).isEqualTo(head);
    }

    @Test
    void smallPatchesOfALargeRecordKeepLittleAndRepeatWhole() {
        List<Operation> patches = largeRecordAndPatches("first");
        List<OperationResponse> responses =
                patches.stream().map(projector::call).toList();

        assertThat(projector.store.bytes()).isLessThan(10L * responses.get(0).getSerializedSize());
        assertThat(patches.stream().map(projector::call).toList().equals(responses))
                .isTrue();

        projector.nowMs += 3 * DAY_MS;
        projector.run(List.of());
        projector.sweepAll();
        assertThat(projector.store.bytes()).isLessThan(2L * responses.get(0).getSerializedSize());
    }

    @Test
    void aRecordThatIsMadeAgainKeepsItsOwnResponsesWhileTheOldOnesAreSwept() {
        List<Operation> erased = largeRecordAndPatches("first");
        erased.forEach(projector::call);
        projector.staff("DeleteRecord", "entity: 'note' id: 'n'");
        List<Operation> kept = largeRecordAndPatches("second");
        List<OperationResponse> responses = kept.stream().map(projector::call).toList();

        for (int round = 0; round < 2; round++) {
            assertThat(erased)
                    .allMatch(put -> projector.call(put).getRecord().getFields().isEmpty());
            assertThat(kept.stream().map(projector::call).toList().equals(responses))
                    .isTrue();
            projector.sweepAll();
        }
        assertThat(projector.store.holds("first-text")).isFalse();
    }

    /** The patches change both ends of it. */
    private static List<Operation> largeRecordAndPatches(String life) {
        byte[] noise = new byte[100_000];
        new Random(life.hashCode()).nextBytes(noise);
        String whole = "{\"a\":0,\"b\":\"" + life + "-text" + HexFormat.of().formatHex(noise) + "\"}";
        return IntStream.range(0, 100)
                .mapToObj(number -> Calls.keyed(
                        life + number,
                        Calls.operation(
                                STAFF,
                                "PutRecord",
                                "entity: 'note' id: 'n' fields: %s",
                                number == 0 ? whole : "{\"a\":" + number + ",\"z\":" + number + "}")))
                .toList();
    }

    @Test
    void aTenantThatIsMadeAgainKnowsNoOldKeys() {
        Operation publish = keyed(STAFF, "Publish", "events {type: 'a.b'}");
        projector.call(publish);
        projector.staff("DeleteTenant", "tenant: %s", Calls.TENANT);
        projector.staff("CreateTenant", "");

        assertThat(projector.call(publish).getSeq()).isEqualTo(2);
    }

    private Operation send(Caller caller, String text) {
        return keyed(caller, "SendMessage", "channel_id: %s text: %s", channel, text);
    }

    private static Operation keyed(Caller caller, String method, String fields, Object... values) {
        return Calls.keyed("the-key", Calls.operation(caller, method, fields, values));
    }

    private void assertRefused(Operation operation, Code code) {
        assertThatThrownBy(() -> projector.call(operation)).hasFieldOrPropertyWithValue("code", code);
    }
}
