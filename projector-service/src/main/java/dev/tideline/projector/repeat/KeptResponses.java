package dev.tideline.projector.repeat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.wire.Wire;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.rows.KeptRow;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Message;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Record;
import dev.tideline.v1.Webhook;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Responses that hold erasable content. Each lies under the key of its subject, newest first, and the subject's erasure
 * takes it along. A large one is kept as its difference from an earlier one, so small patches stay small.
 */
public final class KeptResponses {
    private static final Table<KeptRow> OF_RECORDS = Table.uncached('q', KeptRow.getDefaultInstance());
    private static final Table<KeptRow> OF_MESSAGES = Table.uncached('Q', KeptRow.getDefaultInstance());
    private static final Table<KeptRow> OF_OTHERS = Table.uncached('z', KeptRow.getDefaultInstance());

    /** Reads the rows that format 2 wrote in those three tables. */
    private static final Table<OperationResponse> FORMAT_2 =
            Table.uncached('Z', OperationResponse.getDefaultInstance());

    /** Sorts before the rows of format 2, so that one range holds all that is older than a seq. */
    private static final Key NEWEST = Key.ROOT.tag('A');

    private static final int LARGE_BYTES = 2048;

    /** A difference of more than this share of its response becomes a base itself. */
    private static final int MAX_DIFFERENCE_SHARE = 16;

    private KeptResponses() {}

    public static Slot<KeptRow> aboutMessage(TenantState state, Message message) {
        return Channels.contents(state, message.getChannelId()).in(OF_MESSAGES).at(message.getCreatedSeq());
    }

    public static Slot<KeptRow> aboutRecordsIn(TenantState state, Audience scope) {
        return Scopes.inScope(state.in(OF_RECORDS), scope);
    }

    public static Slot<KeptRow> aboutRecord(TenantState state, Record record) {
        return aboutRecordsIn(state, Scopes.audienceOf(state, record))
                .at(record.getEntity())
                .at(record.getId());
    }

    public static Slot<KeptRow> aboutMember(TenantState state, String id) {
        return state.in(OF_OTHERS).at(id);
    }

    /** No member's id has a space. */
    public static Slot<KeptRow> aboutWebhook(TenantState state, Webhook webhook) {
        return state.in(OF_OTHERS).at("webhook " + webhook.getId());
    }

    /** Erases a subject's responses from before a seq. Its id may be used again afterwards. */
    public static void erase(Edit edit, Slot<KeptRow> subject, long seq) {
        edit.discardFrom(subject, suffixAt(seq - 1));
    }

    /** Stores the response of a key's use, and returns where. */
    static Key keep(Overlay overlay, TenantState state, OperationResponse response, Key use, long day) {
        // Which base there is depends on the sweeper, so the charge does not.
        state.budget().charge(Budget.EVENT + 2L * response.getSerializedSize());
        Slot<KeptRow> subject = about(state.uncharged(), response);
        KeptRow.Builder row =
                KeptRow.newBuilder().setContent(response.toByteString()).setDay(day);
        Key baseKey = response.getSerializedSize() < LARGE_BYTES ? null : baseOf(subject, day);
        KeptRow base = baseKey == null ? null : subject.moved(baseKey).find();
        if (baseKey != null && base != null) {
            ByteString difference = Deltas.between(base.getContent(), row.getContent());
            if (difference.size() < response.getSerializedSize() / MAX_DIFFERENCE_SHARE) {
                row.setContent(difference).setBaseKey(ByteString.copyFrom(baseKey.bytes()));
            }
        }
        Key key = subject.key().plus(suffixAt(response.getSeq()).bytes()).plus(use.bytes());
        overlay.put(subject.moved(key), row.build());
        return key;
    }

    /** The response of a key's use, less whatever has been erased since. */
    static OperationResponse whole(TenantState state, IdempotencyRow use) {
        OperationResponse bare = use.getResponse();
        if (bare.getRecordsCount() == 0) {
            return whole(
                    state,
                    bare,
                    new Key(use.getKeptKey().concat(use.getWholeResponseKey()).toByteArray()),
                    use.getKeptKey().isEmpty());
        }
        OperationResponse.Builder whole = bare.toBuilder();
        for (int index = 0; index < bare.getRecordsCount(); index++) {
            whole.setRecords(
                    index,
                    whole(
                                    state,
                                    partOf(bare, bare.getRecords(index)),
                                    new Key(use.getKeptRecordKeys(index).toByteArray()),
                                    false)
                            .getRecord());
        }
        return whole.build();
    }

    /** Each of an Append's records is kept as a response of its own, so that each goes with its record. */
    static OperationResponse partOf(OperationResponse response, Record record) {
        return OperationResponse.newBuilder()
                .setSeq(response.getSeq())
                .setRecord(record)
                .build();
    }

    private static OperationResponse whole(TenantState state, OperationResponse bare, Key key, boolean format2) {
        if (key.equals(Key.ROOT) || isAbandoned(state, bare)) {
            return bare;
        }
        Slot<KeptRow> subject = about(state.uncharged(), bare);
        if (Garbage.holds(subject, key)) {
            return bare;
        }
        if (format2) {
            return Objects.requireNonNullElse(new Slot<>(subject.snapshot(), FORMAT_2, key).find(), bare);
        }
        KeptRow row = subject.moved(key).find();
        if (row == null) {
            return bare;
        }
        ByteString content = row.getBaseKey().isEmpty()
                ? row.getContent()
                : Deltas.apply(
                        subject.moved(new Key(row.getBaseKey().toByteArray()))
                                .orEmpty()
                                .getContent(),
                        row.getContent());
        return Wire.decode(OperationResponse.parser(), content);
    }

    static OperationResponse withoutContent(OperationResponse response) {
        OperationResponse.Builder bare = response.toBuilder();
        if (response.hasMessage()) {
            bare.getMessageBuilder().clearText();
        } else if (response.hasRecord()) {
            bare.getRecordBuilder().clearFields();
        } else if (response.hasMember()) {
            bare.getMemberBuilder().clearDisplayName();
        } else if (response.hasWebhook()) {
            bare.clearSecret().getWebhookBuilder().clearUrl();
        } else {
            bare.clearChannel().clearRole().getRecordsBuilderList().forEach(Record.Builder::clearFields);
        }
        return bare.build();
    }

    /** The base of the subject's newest response, if that is of this day and not erased. */
    private static @Nullable Key baseOf(Slot<KeptRow> subject, long day) {
        Map.Entry<Key, KeptRow> newest =
                subject.moved(subject.key().plus(NEWEST.bytes())).first(Key.ROOT);
        if (newest == null || newest.getValue().getDay() != day || Garbage.holds(subject, newest.getKey())) {
            return null;
        }
        ByteString baseKey = newest.getValue().getBaseKey();
        return baseKey.isEmpty() ? newest.getKey() : new Key(baseKey.toByteArray());
    }

    private static Key suffixAt(long seq) {
        return NEWEST.plus(Long.MAX_VALUE - seq);
    }

    /** Where a response belongs. Roles and channels go only with their tenant. */
    private static Slot<KeptRow> about(TenantState state, OperationResponse response) {
        if (response.hasMessage()) {
            return aboutMessage(state, response.getMessage());
        }
        if (response.hasWebhook()) {
            return aboutWebhook(state, response.getWebhook());
        }
        return response.hasRecord()
                ? aboutRecord(state, response.getRecord())
                : aboutMember(state, response.getMember().getId());
    }

    /** Whether the subject went with its channel or scope, whose rows may not have been swept yet. */
    private static boolean isAbandoned(TenantState state, OperationResponse response) {
        Record record = response.getRecord();
        return response.hasMessage()
                ? !Channels.row(state, response.getMessage().getChannelId()).exists()
                : Scopes.isDeleted(state, record.getWorkspaceId(), record.getBrandId());
    }
}
