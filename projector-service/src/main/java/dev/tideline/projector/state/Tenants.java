package dev.tideline.projector.state;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.ServerInfo;
import java.util.concurrent.TimeUnit;

/** The rows about a tenant as a whole, and the events that change them. */
public final class Tenants {
    private static final Table<HeadRow> HEADS = Table.cached('H', HeadRow.getDefaultInstance());
    private static final Table<ServerInfo> SERVER = Table.cached('s', ServerInfo.getDefaultInstance());

    private Tenants() {}

    public static Slot<HeadRow> heads(Snapshot snapshot) {
        return snapshot.in(HEADS);
    }

    /** Whether this life of a tenant is over. Its rows are then garbage, and one that was written back there might never be swept. */
    public static boolean isGone(Snapshot snapshot, String tenant, String epoch) {
        HeadRow head = heads(snapshot).at(tenant).orEmpty();
        return head.getDeleted() || !Epochs.sameLineage(head.getEpoch(), epoch);
    }

    /** The first head of a tenant. {@code former} is that of a deleted one with its id, or empty. */
    public static HeadRow firstHead(String tenant, String epoch, HeadRow former) {
        return HeadRow.newBuilder()
                .setTenant(tenant)
                .setEpoch(epoch)
                .setAtMs(former.getAtMs())
                .setPredecessorDeletedAtMs(former.getAtMs())
                .build();
    }

    /** Why there is nobody to call, when the head is missing or deleted. */
    public static Refusal absence(HeadRow head, Caller caller) {
        return head.getDeleted() ? TokenRules.tenantDeleted(caller.getTenant()) : TokenRules.noTenant(caller);
    }

    /** Refuses a token that was made for a deleted tenant of this id. */
    public static void checkToken(HeadRow head, Caller caller) {
        if (caller.getIssuedAtEpochSecond() <= tokensRefusedThrough(head)) {
            throw TokenRules.outlivedItsTenant();
        }
    }

    /** In seconds; below any {@code iat} if no tenant of this id was ever deleted. */
    public static long tokensRefusedThrough(HeadRow head) {
        long deletedAtMs = head.getDeleted() ? head.getAtMs() : head.getPredecessorDeletedAtMs();
        return deletedAtMs == 0 ? Long.MIN_VALUE : TimeUnit.MILLISECONDS.toSeconds(deletedAtMs);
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
