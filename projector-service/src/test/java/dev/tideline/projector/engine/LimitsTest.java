package dev.tideline.projector.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.ListMessagesResponse;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each documented limit, at its edge and one past it. */
class LimitsTest {
    private static final int KIB_256 = 256 * 1024;
    private static final String ASTRAL = Character.toString(0x1F30A);

    private final MemoryProjector projector = MemoryProjector.withMembers("al");
    private final String channel = projector.newChannel("");
    private int records;

    @Test
    void eventsInAPublish() {
        assertEdge(1000, "1,000", count -> projector.staff("Publish", "events {type: 'a.b'} ".repeat(count)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"object_ids", "changed_fields"})
    void listsOfAnEvent(String field) {
        assertEdge(1000, field, count -> publish(field, Collections.nCopies(count, "x")));
    }

    @Test
    void bytesOfAPayloadOrRecord() {
        assertEdge(KIB_256, "256 KiB", bytes -> publish("payload", document(bytes)));
        assertEdge(KIB_256, "256 KiB", bytes -> put("r" + records++, document(bytes)));
    }

    @Test
    void bytesOfARecordAfterTheMerge() {
        put("r", "{\"b\":1}");
        assertEdge(KIB_256, "after the merge", bytes -> put("r", document(bytes - "\"b\":1,".length())));
    }

    @Test
    void aBatchHandsBackWhatWouldOutgrowItsMemory() {
        put("r", document(KIB_256 - 100));
        List<Operation> patches = IntStream.range(0, 2000)
                .mapToObj(number -> Calls.operation(
                        Calls.STAFF, "PutRecord", "entity: 'note' id: 'r' fields: %s", "{\"n\":" + number + "}"))
                .toList();
        Operation ofAnother =
                Calls.operation(Calls.STAFF.toBuilder().setTenant("other").build(), "CreateTenant", "");
        assertThat(projector
                        .fork()
                        .run(Stream.concat(patches.stream(), Stream.of(ofAnother))
                                .toList())
                        .replies())
                .last()
                .matches(Reply::hasResponse, "another tenant is served");
        long headBefore = projector.head();

        Engine.Outcome outcome = projector.run(patches);

        int applied = outcome.events().size();
        assertThat(applied).isBetween(1, 64);
        assertThat(projector.head()).isEqualTo(headBefore + applied);
        assertThat(outcome.replies().subList(0, applied)).allMatch(Reply::hasResponse);
        assertThat(outcome.replies().subList(applied, patches.size())).allMatch(Reply::getDeferred);
    }

    @Test
    void levelsOfAPayloadOrRecord() {
        assertEdge(
                64,
                "64 levels",
                levels -> publish("payload", "{\"a\":" + "[".repeat(levels - 1) + "]".repeat(levels - 1) + "}"));
        put("r", "{}");
        assertEdge(64, "64 levels", levels -> put("r", "{\"a\":".repeat(levels) + "1" + "}".repeat(levels)));
    }

    @Test
    void topLevelNamesOfARecord() {
        assertEdge(1000, "1,000", count -> put("r", "{" + each(count, "\"n%d\":1", ",") + "}"));
    }

    @Test
    void halfASurrogatePairInARecordsName() {
        assertRefused("not valid JSON", () -> put("r", "{\"a\":{\"\\ud800\":1}}"));
    }

    @Test
    void bytesOfAnEmoji() {
        assertEdge(
                KIB_256,
                "256 KiB",
                bytes -> projector.staff(
                        "AddEmoji", "name: %s image: %s", "e" + bytes, "GIF89a" + "x".repeat(bytes - 6)));
    }

    @Test
    void charactersOfAMessage() {
        assertEdge(40_000, "40,000", count -> send(ASTRAL.repeat(count)));
        String id = send("short");
        assertEdge(
                40_000, "40,000", count -> projector.as("al", "EditMessage", "id: %s text: %s", id, "x".repeat(count)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "\n\t\r",
                "\u00a0\u2003\u3000",
                "\u200b",
                "\u200d\ufeff \u00ad",
                "\u3164",
                "\u2800",
                "\ufe0f\u202e",
                "\0",
                "\udb40\udc20"
            })
    void aBlankMessage(String text) {
        assertRefused("blank", () -> send(text));
        String id = send(text + ".");
        assertRefused("blank", () -> projector.as("al", "EditMessage", "id: %s text: %s", id, text));
        assertRefused("blank", () -> react(id, text));
        assertRefused("blank", () -> projector.staff("CreateRole", "name: %s", text));
    }

    @Test
    void mentionsInAMessage() {
        assertEdge(1000, "1,000 mentions", count -> send(each(count, "<@m%d>", " ") + "<@m0>"));
    }

    @Test
    void distinctReactionsToAMessage() {
        String id = send("react");
        IntStream.range(1, 100).forEach(count -> react(id, "e" + count));
        assertEdge(100, "100 distinct", count -> react(id, "e" + count));

        projector.staff("AddMember", "id: 'bo'");
        assertThat(projector
                        .as("bo", "AddReaction", "message_id: %s emoji: 'e1'", id)
                        .getMessage()
                        .getReactions(0)
                        .getCount())
                .isEqualTo(2);
    }

    @Test
    void charactersOfAReactionOrMemberId() {
        String id = send("react");
        assertEdge(128, "128", count -> react(id, ASTRAL.repeat(count)));
        assertEdge(128, "128", count -> projector.staff("AddMember", "id: %s", ASTRAL.repeat(count)));
    }

    @Test
    void messagesInAPage() {
        assertEdge(
                200,
                "200",
                limit -> projector.read(
                        ListMessagesResponse.parser(),
                        Calls.query(Calls.client("al"), "ListMessages", "channel_id: %s limit: %s", channel, limit)));
    }

    private void assertEdge(int most, String named, IntConsumer attempt) {
        attempt.accept(most);
        assertRefused(named, () -> attempt.accept(most + 1));
    }

    private void assertRefused(String named, Runnable attempt) {
        long head = projector.head();
        assertThatThrownBy(attempt::run)
                .hasMessageContaining(named)
                .hasFieldOrPropertyWithValue("code", Code.INVALID_ARGUMENT);
        assertThat(projector.head()).isEqualTo(head);
    }

    /** Mostly of two-byte characters, so that counting characters would not do. */
    private static String document(int bytes) {
        int room = bytes - "{\"a\":\"\"}".length();
        return "{\"a\":\"" + "\u00e9".repeat(room / 2) + "x".repeat(room % 2) + "\"}";
    }

    private static String each(int count, String format, String separator) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(separator));
    }

    private void publish(String field, Object value) {
        projector.staff("Publish", "events {type: 'a.b' " + field + ": %s}", value);
    }

    private void put(String id, String fields) {
        projector.staff("PutRecord", "entity: 'note' id: %s fields: %s", id, fields);
    }

    private String send(String text) {
        return projector
                .as("al", "SendMessage", "channel_id: %s text: %s", channel, text)
                .getMessage()
                .getId();
    }

    private void react(String id, String emoji) {
        projector.as("al", "AddReaction", "message_id: %s emoji: %s", id, emoji);
    }
}
