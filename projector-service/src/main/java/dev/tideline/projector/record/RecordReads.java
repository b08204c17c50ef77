package dev.tideline.projector.record;

import dev.tideline.domain.event.Names;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.access.ScopeReads;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.Audience;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.GetRecordsResponse;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.Record;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Records by id and in pages. */
public final class RecordReads {
    private static final int USUAL_LIMIT = 200;

    private RecordReads() {}

    public static GetRecordsResponse get(Viewer viewer, long head, GetRecordsRequest request) {
        Names.checkEntity(request.getEntity());
        Names.checkCount("ids", request.getIdsCount(), Page.MAX_ROWS);
        GetRecordsResponse.Builder response = GetRecordsResponse.newBuilder().setSeq(head);
        long bytes = 0;
        for (String id : new LinkedHashSet<>(request.getIdsList())) {
            Records.Found found = Records.find(viewer.state(), request.getEntity(), id);
            if (found != null && viewer.sees(found.audience())) {
                response.addRecords(found.record());
                bytes += found.record().getSerializedSize();
                Page.checkBatchSize("records", bytes);
            }
        }
        return response.build();
    }

    public static ListRecordsResponse list(Viewer viewer, long head, ListRecordsRequest request) {
        if (!request.getEntity().isEmpty()) {
            Names.checkEntity(request.getEntity());
        }
        Slot<Record> all = Records.all(viewer.state());
        Page<Record> page =
                new Page<>(all, request.getPageToken(), Page.limit(request.getLimit(), USUAL_LIMIT, Page.MAX_ROWS));
        for (Key range : ranges(viewer, all, request)) {
            fill(page, viewer, all.moved(range), request.getEntity());
        }
        return ListRecordsResponse.newBuilder()
                .addAllRecords(page.items())
                .setSeq(head)
                .setNextPageToken(page.nextToken())
                .build();
    }

    /** The key ranges that can hold what the viewer asks for and sees, in order. */
    private static List<Key> ranges(Viewer viewer, Slot<Record> all, ListRecordsRequest request) {
        String workspaceId = Names.optionalUuid("workspace_id", request.getWorkspaceId());
        String brandId = Names.optionalUuid("brand_id", request.getBrandId());
        ScopeAccess.checkFilters(viewer, workspaceId, brandId);
        Key wanted = all.key();
        if (!brandId.isEmpty()) {
            wanted = wanted.plus(
                            workspaceId.isEmpty()
                                    ? Scopes.brand(viewer.state(), brandId)
                                            .orEmpty()
                                            .getWorkspaceId()
                                    : workspaceId)
                    .plus(brandId);
        } else if (!workspaceId.isEmpty()) {
            wanted = wanted.plus(workspaceId);
        }
        if (viewer.isStaff()) {
            return List.of(wanted);
        }
        List<Key> ranges = new ArrayList<>(ScopeReads.grantedRanges(viewer, all.key(), wanted));
        if (wanted.equals(all.key())) {
            // Its empty workspace id sorts after every UUID.
            ranges.add(Scopes.inScope(all, Audiences.self(viewer.subject())).key());
        }
        return ranges;
    }

    /** Goes scope by scope, and within each straight to the entity. */
    private static void fill(Page<Record> page, Viewer viewer, Slot<Record> range, String entity) {
        TenantState state = viewer.state();
        for (Key from = page.from(); !page.hasMore(); ) {
            Map.Entry<Key, Record> first = range.first(from);
            if (first == null) {
                return;
            }
            Audience audience = Scopes.audienceOf(state, first.getValue());
            Slot<Record> scope = Scopes.inScope(Records.all(state), audience);
            if (viewer.sees(audience) && !Scopes.isDeleted(state, audience.getWorkspaceId(), audience.getBrandId())) {
                (entity.isEmpty() ? scope : scope.at(entity)).scan(from, page::offer);
            }
            if (!page.hasMore()) {
                // No entity is empty, so this key follows all of the scope's.
                page.skip(scope.at("").key());
            }
            from = scope.key().end();
        }
    }
}
