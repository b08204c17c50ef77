package dev.tideline.projector.record;

import dev.tideline.projector.rows.LocatorRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.TenantState;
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

    static @Nullable Found find(TenantState state, String entity, String id) {
        LocatorRow locator = state.in(LOCATORS).at(entity).at(id).find();
        if (locator == null
                || locator.getDeletedAtVersion() > 0
                || Scopes.isDeleted(state, locator.getWorkspaceId(), locator.getBrandId())) {
            return null;
        }
        Audience audience = Audiences.scope(locator.getWorkspaceId(), locator.getBrandId(), locator.getMemberId());
        return new Found(
                Scopes.inScope(all(state), audience).at(entity).at(id).orEmpty(), audience, locator.getCreatedAtMs());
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
        Slot<Record> slot =
                Scopes.inScope(all(state), scope).at(record.getEntity()).at(record.getId());
        Slot<LocatorRow> locator = state.in(LOCATORS).at(record.getEntity()).at(record.getId());
        if (event.hasErasure()) {
            edit.delete(slot);
            edit.put(
                    locator,
                    LocatorRow.newBuilder()
                            .setDeletedAtVersion(record.getVersion())
                            .build());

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
    public static void abandon(Edit edit, Audience scope) {
        edit.abandon(Scopes.inScope(all(edit.state()), scope).key());
    }
}
