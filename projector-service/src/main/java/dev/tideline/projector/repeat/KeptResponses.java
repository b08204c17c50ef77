package dev.tideline.projector.repeat;

import dev.tideline.projector.access.Scopes;
import dev.tideline.projector.channel.Channels;
import dev.tideline.projector.record.Records;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Message;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Record;

/** Responses that hold erasable content. Each lies under the key of its subject, whose erasure takes it along. */
public final class KeptResponses {
    static final Table<OperationResponse> OF_RECORDS = Table.uncached('q', OperationResponse.getDefaultInstance());
    private static final Table<OperationResponse> OF_MESSAGES =
            Table.uncached('Q', OperationResponse.getDefaultInstance());
    private static final Table<OperationResponse> OF_OTHERS =
            Table.uncached('z', OperationResponse.getDefaultInstance());

    private KeptResponses() {}

    public static Slot<OperationResponse> aboutMessage(TenantState state, Message message) {
        return Channels.contents(state, message.getChannelId()).in(OF_MESSAGES).at(message.getCreatedSeq());
    }

    public static Slot<OperationResponse> aboutRecordsIn(TenantState state, Audience scope) {
        return Records.inScope(state.in(OF_RECORDS), scope);
    }

    public static Slot<OperationResponse> aboutRecord(TenantState state, Record record) {
        return aboutRecordsIn(state, Records.audienceOf(state, record))
                .at(record.getEntity())
                .at(record.getId());
    }

    public static Slot<OperationResponse> aboutMember(TenantState state, String id) {
        return state.in(OF_OTHERS).at(id);
    }

    /** Where a response belongs. Roles and channels go only with their tenant. */
    static Slot<OperationResponse> about(TenantState state, OperationResponse response) {
        if (response.hasMessage()) {
            return aboutMessage(state, response.getMessage());
        }
        return response.hasRecord()
                ? aboutRecord(state, response.getRecord())
                : aboutMember(state, response.getMember().getId());
    }

    static OperationResponse withoutContent(OperationResponse response) {
        OperationResponse.Builder bare = response.toBuilder();
        if (response.hasMessage()) {
            bare.getMessageBuilder().clearText();
        } else if (response.hasRecord()) {
            bare.getRecordBuilder().clearFields();
        } else if (response.hasMember()) {
            bare.getMemberBuilder().clearDisplayName();
        } else {
            bare.clearChannel().clearRole();
        }
        return bare.build();
    }

    /** Whether the subject went with its channel or scope, whose rows may not have been swept yet. */
    static boolean isAbandoned(TenantState state, OperationResponse response) {
        Record record = response.getRecord();
        return response.hasMessage()
                ? !Channels.row(state, response.getMessage().getChannelId()).exists()
                : Scopes.isDeleted(state, record.getWorkspaceId(), record.getBrandId());
    }
}
