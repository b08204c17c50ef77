package dev.tideline.domain.shape;

import dev.tideline.domain.event.Names;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.PutRecordRequest;
import java.util.stream.Stream;

/** The shape of a change to a record. */
final class RecordShape {
    private RecordShape() {}

    static PutRecordRequest canonical(PutRecordRequest request) {
        check(request.getEntity(), request.getId(), request.getExpectedVersion());
        Stream.of(".created", ".updated", ".deleted")
                .forEach(verb -> EventTypes.checkNotReserved("entity", request.getEntity() + verb));
        JsonDocuments.check("fields", request.getFields());
        EventShape.checkOneScope(request.getWorkspaceId(), request.getBrandId(), request.getMemberId());
        return request.toBuilder()
                .setWorkspaceId(Names.optionalUuid("workspace_id", request.getWorkspaceId()))
                .setBrandId(Names.optionalUuid("brand_id", request.getBrandId()))
                .build();
    }

    static DeleteRecordRequest canonical(DeleteRecordRequest request) {
        check(request.getEntity(), request.getId(), request.getExpectedVersion());
        return request;
    }

    private static void check(String entity, String id, long expectedVersion) {
        Names.checkEntity(entity);
        Names.checkLength("id", Names.required("id", id), EventShape.MAX_ID_LENGTH);
        Names.checkNotNegative("expected_version", expectedVersion);
    }
}
