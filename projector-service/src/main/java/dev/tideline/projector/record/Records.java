package dev.tideline.projector.record;

import com.google.protobuf.MessageLite;
import dev.tideline.projector.access.Scopes;
import dev.tideline.projector.repeat.KeptResponses;
import dev.tideline.projector.rows.LocatorRow;
import dev.tideline.projector.step.Audiences;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Record;
import org.jspecify.annotations.Nullable;

/** The rows about records, and the events that change them. */
public final class Records {
    /** By workspace, brand, member, entity and id, so that a scope's records can be listed and abandoned as one. */
    private static final Table<Record> BY_SCOPE = Table.uncached('k', Record.getDefaultInstance());

    private static final Table<LocatorRow> LOCATORS = Table.uncached('K', LocatorRow.getDefaultInstance());

    private Records() {}

    record Found(Record record, Audience audience, long createdAtMs) {}

    static Slot<Record> all(TenantState state) {
        return state.in(BY_SCOPE);
    }

    public static <V extends MessageLite> Slot<V> inScope(Slot<V> table, Audience scope) {
        return table.at(scope.getWorkspaceId()).at(scope.getBrandId()).at(scope.getMemberId());
    }

    public static Audience audienceOf(TenantState state, Record record) {
        String brandId = record.getBrandId();
        String workspaceId = brandId.isEmpty()
                ? record.getWorkspaceId()
                : Scopes.brand(state, brandId).orEmpty().getWorkspaceId();
        return Audiences.scope(workspaceId, brandId, record.getMemberId());
    }

    static @Nullable Found find(TenantState state, String entity, String id) {
        LocatorRow place = state.in(LOCATORS).at(entity).at(id).find();
        if (place == null
                || place.getDeletedAtVersion() > 0
                || Scopes.isDeleted(state, place.getWorkspaceId(), place.getBrandId())) {
            return null;
        }
        Audience audience = Audiences.scope(place.getWorkspaceId(), place.getBrandId(), place.getMemberId());
        return new Found(inScope(all(state), audience).at(entity).at(id).orEmpty(), audience, place.getCreatedAtMs());
    }

    /** The version of a record that is created at a seq. One that went with its scope had no more versions than seqs. */
    static long firstVersion(TenantState state, String entity, String id, long seq) {
        LocatorRow former = state.in(LOCATORS).at(entity).at(id).find();
        if (former == null) {
            return 1;
        }
        return former.getDeletedAtVersion() > 0 ? former.getDeletedAtVersion() + 1 : seq;
    }

    public static void apply(Edit edit, Envelope event) {
        TenantState state = edit.state();
        Record record = event.getRecord();
        Audience scope = event.getAudience();
        Slot<Record> slot = inScope(all(state), scope).at(record.getEntity()).at(record.getId());
        Slot<LocatorRow> locator = state.in(LOCATORS).at(record.getEntity()).at(record.getId());
        if (event.hasErasure()) {
            edit.delete(slot);
            edit.put(
                    locator,
                    LocatorRow.newBuilder()
                            .setDeletedAtVersion(record.getVersion())
                            .build());
            KeptResponses.erase(edit, KeptResponses.aboutRecord(state, record), event.getSeq());
            return;
        }
        edit.put(slot, record.toBuilder().setFields(event.getPayload()).build());
        if (event.getType().endsWith(".created")) {
            edit.put(
                    locator,
                    LocatorRow.newBuilder()
                            .setWorkspaceId(scope.getWorkspaceId())
                            .setBrandId(scope.getBrandId())
                            .setMemberId(scope.getMemberId())
                            .setCreatedAtMs(event.getAtMs())
                            .build());
        }
    }

    /** Gives up the records of a brand, or a workspace's own. */
    public static void abandon(Edit edit, String workspaceId, String brandId) {
        Audience scope = Audiences.scope(workspaceId, brandId, "");
        edit.abandon(inScope(all(edit.state()), scope).key());
        edit.abandon(KeptResponses.aboutRecordsIn(edit.state(), scope).key());
    }
}
