package dev.tideline.projector.state;

import com.google.protobuf.MessageLite;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.ScopeRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Grant;
import dev.tideline.v1.Record;

/** The rows about workspaces, brands and grants, and the events that change them. */
public final class Scopes {
    public static final int MAX_GRANTS = 10_000;

    private static final Table<ScopeRow> WORKSPACES = Table.cached('w', ScopeRow.getDefaultInstance());
    private static final Table<ScopeRow> BRANDS = Table.cached('b', ScopeRow.getDefaultInstance());
    private static final Table<IdRow> BRANDS_BY_WORKSPACE = Table.uncached('B', IdRow.getDefaultInstance());
    /** A grant outlives its scope, so that its holder is told of the deletion. */
    private static final Table<Grant> GRANTS = Table.cached('g', Grant.getDefaultInstance());

    private Scopes() {}

    public static Slot<ScopeRow> workspaces(TenantState state) {
        return state.in(WORKSPACES);
    }

    public static Slot<ScopeRow> brand(TenantState state, String id) {
        return state.in(BRANDS).at(id);
    }

    /** The brand if one is named, else the workspace. */
    public static Slot<ScopeRow> row(TenantState state, String workspaceId, String brandId) {
        return brandId.isEmpty() ? workspaces(state).at(workspaceId) : brand(state, brandId);
    }

    /** The live brands, by workspace. */
    public static Slot<IdRow> liveBrands(TenantState state) {
        return state.in(BRANDS_BY_WORKSPACE);
    }

    public static Slot<Grant> grants(TenantState state, int memberNumber) {
        return state.in(GRANTS).at(memberNumber);
    }

    public static Slot<Grant> grant(TenantState state, int memberNumber, String workspaceId, String brandId) {
        return grants(state, memberNumber).at(workspaceId).at(brandId);
    }

    /** A reader's view holds all its grants. */
    public static Quota grantQuota(TenantState state, int memberNumber) {
        return Quota.ofMember(
                state,
                memberNumber,
                "grants",
                MAX_GRANTS,
                "a member may have at most 10,000 grants: grant the workspace in place of its brands");
    }

    public static boolean isDeleted(TenantState state, String workspaceId, String brandId) {
        return row(state, workspaceId, brandId).orEmpty().getDeleted();
    }

    public static Audience audience(ScopeRow scope) {
        return Audiences.scope(scope.getWorkspaceId(), scope.getBrandId(), "");
    }

    public static void applyScope(Edit edit, Envelope event, boolean deleted) {
        TenantState state = edit.state();
        String workspaceId = event.getAudience().getWorkspaceId();
        String brandId = event.getAudience().getBrandId();
        Slot<ScopeRow> slot = row(state, workspaceId, brandId);
        ScopeRow before = slot.find();
        edit.put(
                slot,
                ScopeRow.newBuilder()
                        .setWorkspaceId(workspaceId)
                        .setBrandId(brandId)
                        .setName(
                                event.hasBrand()
                                        ? event.getBrand().getName()
                                        : event.getWorkspace().getName())
                        .setDeleted(deleted)
                        .setCreatedAtMs(before == null ? event.getAtMs() : before.getCreatedAtMs())
                        .build());
        Slot<IdRow> listing = liveBrands(state).at(workspaceId).at(brandId);
        if (deleted) {
            edit.delete(listing);

        } else if (before == null && event.hasBrand()) {
            edit.put(listing, IdRow.newBuilder().setId(brandId).build());
        }
    }

    public static void applyGrant(Edit edit, Envelope event, boolean granted) {
        Grant grant = event.getGrant();
        MemberRow holder = Members.present(edit.state(), grant.getMemberId());
        if (holder == null) {
            // It has just left, and its grants have gone with it.
            return;
        }
        int number = holder.getNumber();
        String workspaceId = row(edit.state(), grant.getWorkspaceId(), grant.getBrandId())
                .orEmpty()
                .getWorkspaceId();
        Slot<Grant> slot = grant(edit.state(), number, workspaceId, grant.getBrandId());
        grantQuota(edit.state(), number).add(edit, (granted ? 1 : 0) - (slot.exists() ? 1 : 0));
        if (granted) {
            edit.put(slot, grant);
        } else {
            edit.delete(slot);
        }
    }

    public static <V extends MessageLite> Slot<V> inScope(Slot<V> table, Audience scope) {
        return table.at(scope.getWorkspaceId()).at(scope.getBrandId()).at(scope.getMemberId());
    }

    public static Audience audienceOf(TenantState state, Record record) {
        String brandId = record.getBrandId();
        String workspaceId = brandId.isEmpty()
                ? record.getWorkspaceId()
                : brand(state, brandId).orEmpty().getWorkspaceId();
        return Audiences.scope(workspaceId, brandId, record.getMemberId());
    }
}
