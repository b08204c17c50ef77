package dev.tideline.projector.tenant;

import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Cut;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.ServerInfo;

/** The rows about a tenant as a whole, and the events that change them. */
public final class Tenants {
    private static final Table<HeadRow> HEADS = Table.cached('H', HeadRow.getDefaultInstance());
    private static final Table<ServerInfo> SERVER = Table.cached('s', ServerInfo.getDefaultInstance());

    private Tenants() {}

    public static Slot<HeadRow> heads(Cut cut) {
        return cut.in(HEADS);
    }

    public static ServerInfo serverInfo(TenantState state) {
        return state.in(SERVER).orEmpty();
    }

    public static void applyServerInfo(Edit edit, Envelope event) {
        edit.put(edit.state().in(SERVER), event.getServer());
    }

    public static void applyDeletion(Edit edit) {
        edit.abandon(edit.state().space());
    }
}
