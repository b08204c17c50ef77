package dev.tideline.projector.engine;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ReadState;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Once erased and swept, text is nowhere in the projector's bytes: not in rows, kept responses or the tail of events. */
class ErasedBytesTest {
    private static final String DOOMED = "doomed-text";
    private static final String KEPT = "kept-text";
    private static final String WORKSPACE = Calls.uuid(1);
    private static final String BRAND = Calls.uuid(2);

    private final MemoryProjector projector = MemoryProjector.withMembers("al", "ali");
    private final String channel = projector.newChannel("");
    private int keys;

    @Test
    void deleteMessageTakesEveryVersionOfIt() {
        String id = send("al", channel, DOOMED + " at first", "");
        keyed(client("al"), "EditMessage", "id: %s text: %s", id, DOOMED);
        keyed(client("ali"), "AddReaction", "message_id: %s emoji: 'x'", id);
        send("ali", channel, KEPT, id);

        assertErasedBy(client("al"), "DeleteMessage", "id: %s", id);
    }

    @Test
    void aMessageCanGoInTheBatchThatSentIt() {
        Operation send = Calls.keyed(
                "k", Calls.operation(client("al"), "SendMessage", "channel_id: %s text: %s", channel, DOOMED));
        String id = projector.fork().call(send).getMessage().getId();

        Engine.Outcome outcome =
                projector.run(List.of(send, Calls.operation(client("al"), "DeleteMessage", "id: %s", id)));

        assertThat(outcome.events()).hasSize(2);
        assertThat(projector.store.holds(DOOMED)).isFalse();
    }

    @Test
    void anOrderForMoreEventsThanItCanListStaysSmallAndTakesThemAll() {
        String id = send("al", channel, DOOMED, "");
        send("ali", channel, KEPT, "");
        for (int toggle = 0; toggle < 1100; toggle++) {
            keyed(client("ali"), toggle % 2 == 0 ? "AddReaction" : "RemoveReaction", "message_id: %s emoji: 'x'", id);
            keyed(STAFF, "UpdateMember", "id: 'al' display_name: %s", DOOMED + toggle);
        }
        send("ali", channel, KEPT, "");
        Operation erase = Calls.operation(STAFF, "EraseMember", "id: 'al'");

        assertThat(projector.fork().finish(erase, () -> {}).events()).allMatch(event -> event.encoded().length < 500);
        assertErasedBy(STAFF, "EraseMember", "id: 'al'");
    }

    @Test
    void deleteChannelTakesItsMessages() {
        send("ali", channel, DOOMED, send("al", channel, DOOMED, ""));
        send("al", projector.newChannel(""), KEPT, "");

        assertErasedBy(STAFF, "DeleteChannel", "id: %s", channel);
    }

    @Test
    void deleteRecordTakesEveryVersionOfIt() {
        put("n", "", DOOMED + " at first");
        put("n", "", DOOMED);
        put("n2", "", KEPT);

        assertErasedBy(STAFF, "DeleteRecord", "entity: 'note' id: 'n'");
    }

    @Test
    void eraseObjectTakesBothCopiesOfEachEventThatNamesIt() {
        append("object_ids: 'x'", DOOMED);
        append("object_ids: ['y', 'x']", DOOMED);
        append("object_ids: 'x'", DOOMED.repeat(1000));
        append("object_ids: ['xy', 'y']", KEPT);

        assertErasedBy(STAFF, "EraseObject", "object_id: 'x'");
    }

    @Test
    void aRecordTakesItsPartOfAnAppendsResponseAndLeavesTheRest() {
        String puts = "put_records {entity: 'note' id: 'a' fields: %s} put_records {entity: 'note' id: 'b' fields: %s}";
        Operation both = Calls.keyed("both", Calls.operation(STAFF, "Append", puts, document(DOOMED), document(KEPT)));
        assertThat(projector.call(both)).isEqualTo(projector.call(both));

        assertErasedBy(STAFF, "DeleteRecord", "entity: 'note' id: 'a'");

        assertThat(projector.call(both).getRecordsList())
                .map(record -> record.getFields())
                .containsExactly("", document(KEPT));
    }

    @Test
    void deleteBrandTakesItsNameAndRecords() {
        fillScopes(KEPT);

        assertErasedBy(STAFF, "DeleteBrand", "id: %s", BRAND);
    }

    @Test
    void deleteWorkspaceTakesItsBrandsToo() {
        fillScopes(DOOMED);
        put("platform", "", KEPT);

        assertErasedBy(STAFF, "DeleteWorkspace", "id: %s", WORKSPACE);
    }

    @Test
    void eraseMemberTakesItsNamesFromEveryStay() {
        keyed(STAFF, "UpdateMember", "id: 'al' display_name: %s", DOOMED + " at first");
        keyed(STAFF, "UpdateMember", "id: 'ali' display_name: %s", KEPT);
        append("member_id: 'al'", DOOMED);
        send("al", channel, DOOMED, "");
        projector.staff("RemoveMember", "id: 'al'");
        keyed(STAFF, "AddMember", "id: 'al' display_name: %s", DOOMED);
        projector.staff("RemoveMember", "id: 'al'");

        assertErasedBy(STAFF, "EraseMember", "id: 'al'");
    }

    @Test
    void eraseMemberGoesOnOverSlicesAndRestarts() {
        String root = send("ali", channel, KEPT, "");
        for (int index = 0; index < 1100; index++) {
            send("al", channel, DOOMED + " <@ali>", index % 9 == 0 ? root : "");
            put("n" + index, "member_id: 'al'", DOOMED);
        }
        Operation erase = Calls.keyed("erase", Calls.operation(STAFF, "EraseMember", "id: 'al'"));
        assertThat(projector.run(List.of(erase)).replies().get(0).hasRunningJob())
                .isTrue();
        projector.restart();
        assertThat(projector.run(List.of()).jobsPending()).isTrue();
        projector.restart();

        assertErasedBy(erase);
        assertThat(projector.store.holds(KEPT)).isTrue();
        ReadState read = projector.state(client("ali")).getReadStates(0);
        assertThat(List.of(read.getUnreadCount(), read.getMentionCount())).containsOnly(0);
    }

    @Test
    void deleteTenantTakesEverything() {
        fillScopes(DOOMED);
        send("al", channel, DOOMED, "");
        keyed(STAFF, "UpdateServer", "description: %s", DOOMED);
        keyed(STAFF, "AddEmoji", "name: %s image: %s", DOOMED, "GIF89a" + DOOMED);
        keyed(STAFF, "CreateRole", "name: %s", DOOMED);
        keyed(STAFF, "CreateChannel", "name: %s", DOOMED);
        keyed(STAFF, "AddMember", "id: 'cy' display_name: %s", DOOMED);
        keyed(STAFF.toBuilder().setTenant(Calls.TENANT + "2").build(), "CreateTenant", "name: %s", KEPT);

        assertErasedBy(STAFF, "DeleteTenant", "tenant: %s", Calls.TENANT);
    }

    private void fillScopes(String inWorkspace) {
        keyed(STAFF, "PutWorkspace", "id: %s name: %s", WORKSPACE, inWorkspace);
        keyed(STAFF, "PutBrand", "id: %s workspace_id: %s name: %s", BRAND, WORKSPACE, DOOMED);
        keyed(STAFF, "Publish", "events {type: 'a.b' brand_id: %s payload: %s}", BRAND, document(DOOMED));
        put("w", "workspace_id: '" + WORKSPACE + "'", inWorkspace);
        put("b", "brand_id: '" + BRAND + "'", DOOMED);
        append("object_ids: 'x' workspace_id: '" + WORKSPACE + "'", inWorkspace);
        append("object_ids: 'x' brand_id: '" + BRAND + "'", DOOMED);
    }

    private void append(String fields, String text) {
        keyed(
                STAFF,
                "Append",
                "events {type: 'a.b' payload: %s metadata {key: 'k' value: %s} " + fields + "}",
                document(text),
                text.substring(0, Math.min(20, text.length())));
    }

    private void assertErasedBy(Caller caller, String method, String fields, Object... values) {
        assertErasedBy(Calls.keyed("erase", Calls.operation(caller, method, fields, values)));
        assertThat(projector.store.holds(KEPT))
                .as("what was not to be erased is there")
                .isTrue();
    }

    private void assertErasedBy(Operation erasure) {
        assertThat(projector.store.holds(DOOMED)).isTrue();
        projector.call(erasure);
        projector.sweepAll();
        assertThat(projector.store.holds(DOOMED)).as("erased text is there").isFalse();
    }

    private String send(String author, String to, String text, String root) {
        return keyed(client(author), "SendMessage", "channel_id: %s text: %s thread_root_id: %s", to, text, root)
                .getMessage()
                .getId();
    }

    private void put(String id, String scope, String text) {
        keyed(STAFF, "PutRecord", "entity: 'note' id: %s fields: %s " + scope, id, document(text));
    }

    private static String document(String text) {
        return "{\"a\":\"" + text + "\"}";
    }

    /** With a key, so that the response is kept too. */
    private OperationResponse keyed(Caller caller, String method, String fields, Object... values) {
        return projector.call(Calls.keyed("k" + keys++, Calls.operation(caller, method, fields, values)));
    }
}
