package dev.tideline.projector.access;

import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.rows.ScopeRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Quota;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.step.SentFields;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Slot;
import dev.tideline.storage.Key;
import dev.tideline.v1.Brand;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.Grant;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.Workspace;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creating and deleting workspaces and brands, and granting access to them. */
public final class ScopeDecisions {
    private static final int REVOKED_AT_ONCE = 1000;

    private ScopeDecisions() {}

    public static OperationResponse.Builder putWorkspace(Step step, PutWorkspaceRequest request) {
        step.viewer().requireAdmin();
        ScopeRow before = reusable(step, request.getId(), "");
        if (before == null || !before.getName().equals(request.getName())) {
            step.emit(workspaceEvent(
                            step,
                            before == null ? OwnType.WORKSPACE_CREATED : OwnType.WORKSPACE_UPDATED,
                            request.getId(),
                            request.getName())
                    .addChangedFields("name"));
        }
        return Step.response();
    }

    public static OperationResponse.Builder putBrand(Step step, PutBrandRequest request) {
        step.viewer().requireAdmin();
        ScopeRow before = reusable(step, "", request.getId());
        String workspaceId = before == null ? request.getWorkspaceId() : before.getWorkspaceId();
        if (workspaceId.isEmpty()) {
            throw Refusal.invalid("workspace_id is required for a new brand");
        }
        if (!request.getWorkspaceId().isEmpty() && !request.getWorkspaceId().equals(workspaceId)) {
            throw Code.FAILED_PRECONDITION.because("a brand's workspace_id never changes");
        }
        ScopeAccess.live(step.viewer(), workspaceId, "");
        if (before == null || !before.getName().equals(request.getName())) {
            step.emit(brandEvent(
                            step,
                            before == null ? OwnType.BRAND_CREATED : OwnType.BRAND_UPDATED,
                            workspaceId,
                            request.getId(),
                            request.getName())
                    .addAllChangedFields(SentFields.of(request)));
        }
        return Step.response();
    }

    public static OperationResponse.Builder deleteWorkspace(Step step, DeleteWorkspaceRequest request) {
        step.viewer().requireAdmin();
        String id = request.getId();
        ScopeRow workspace = ScopeAccess.live(step.viewer(), id, "");
        Slot<IdRow> brands = Scopes.liveBrands(step.state()).at(id);
        String last = step.resumed().getLastDeletedBrandId();
        for (Map.Entry<Key, IdRow> brand :
                brands.from(last.isEmpty() ? Key.ROOT : brands.at(last).key())) {
            String brandId = brand.getValue().getId();
            step.emit(brandEvent(step, OwnType.BRAND_DELETED, id, brandId, ""));
            if (step.isSpent()) {
                step.suspend(Progress.newBuilder().setLastDeletedBrandId(brandId));
                return Step.response();
            }
        }
        step.emit(workspaceEvent(step, OwnType.WORKSPACE_DELETED, id, "")
                .setErasure(Erasure.newBuilder()
                        .setSinceMs(workspace.getCreatedAtMs())
                        .setWorkspaceId(id)));
        return Step.response();
    }

    public static OperationResponse.Builder deleteBrand(Step step, DeleteBrandRequest request) {
        step.viewer().requireAdmin();
        ScopeRow brand = ScopeAccess.live(step.viewer(), "", request.getId());
        step.emit(brandEvent(step, OwnType.BRAND_DELETED, brand.getWorkspaceId(), request.getId(), "")
                .setErasure(
                        Erasure.newBuilder().setSinceMs(brand.getCreatedAtMs()).setBrandId(request.getId())));
        return Step.response();
    }

    public static OperationResponse.Builder grant(Step step, GrantRequest request) {
        step.viewer().requireAdmin();
        int number = Members.require(step.state(), request.getMemberId()).getNumber();
        ScopeRow scope = ScopeAccess.live(step.viewer(), request.getWorkspaceId(), request.getBrandId());
        Grant grant = Grant.newBuilder()
                .setMemberId(request.getMemberId())
                .setWorkspaceId(request.getWorkspaceId())
                .setBrandId(request.getBrandId())
                .setWrite(request.getWrite())
                .build();
        Grant before = Scopes.grant(step.state(), number, scope.getWorkspaceId(), scope.getBrandId())
                .find();
        Quota quota = Scopes.grantQuota(step.state(), number);
        if (before == null && !quota.hasRoom(1)) {
            revokeOutlived(step, number);
            quota.checkRoom(1);
        }
        if (!grant.equals(before)) {
            step.emit(grantEvent(step, OwnType.ACCESS_GRANTED, grant).addAllChangedFields(SentFields.of(request)));
        }
        return Step.response();
    }

    public static OperationResponse.Builder revoke(Step step, RevokeRequest request) {
        step.viewer().requireAdmin();
        int number = Members.require(step.state(), request.getMemberId()).getNumber();
        ScopeRow scope = Scopes.row(step.state(), request.getWorkspaceId(), request.getBrandId())
                .orEmpty();
        Grant grant = Scopes.grant(step.state(), number, scope.getWorkspaceId(), scope.getBrandId())
                .find();
        if (grant == null) {
            ScopeAccess.live(step.viewer(), request.getWorkspaceId(), request.getBrandId());
        } else {
            step.emit(grantEvent(step, OwnType.ACCESS_REVOKED, grant).addAllChangedFields(SentFields.of(request)));
        }
        return Step.response();
    }

    /** For a grant that goes without a Revoke. */
    public static void announceRevoked(Step step, Grant grant) {
        step.emit(grantEvent(step, OwnType.ACCESS_REVOKED, grant));
    }

    /** Makes room with grants on deleted scopes, which no list shows. Their holder is told, as of any revocation. */
    private static void revokeOutlived(Step step, int memberNumber) {
        int revoked = 0;
        for (Map.Entry<Key, Grant> row :
                Scopes.grants(step.state(), memberNumber).from(Key.ROOT)) {
            Grant grant = row.getValue();
            if (Scopes.isDeleted(step.state(), grant.getWorkspaceId(), grant.getBrandId())) {
                announceRevoked(step, grant);
                if (++revoked == REVOKED_AT_ONCE) {
                    return;
                }
            }
        }
    }

    private static @Nullable ScopeRow reusable(Step step, String workspaceId, String brandId) {
        ScopeRow row = Scopes.row(step.state(), workspaceId, brandId).find();
        if (row != null && row.getDeleted()) {
            throw Code.FAILED_PRECONDITION.because("this id was deleted and cannot be used again");
        }
        return row;
    }

    private static Envelope.Builder workspaceEvent(Step step, OwnType type, String id, String name) {
        return step.event(type, Audiences.scope(id, "", ""), id)
                .setWorkspace(Workspace.newBuilder().setId(id).setName(name));
    }

    private static Envelope.Builder brandEvent(Step step, OwnType type, String workspaceId, String id, String name) {
        return step.event(type, Audiences.scope(workspaceId, id, ""), id)
                .setBrand(Brand.newBuilder().setId(id).setName(name).setWorkspaceId(workspaceId));
    }

    private static Envelope.Builder grantEvent(Step step, OwnType type, Grant grant) {
        return step.event(
                        type,
                        Audiences.self(grant.getMemberId()),
                        grant.getBrandId().isEmpty() ? grant.getWorkspaceId() : grant.getBrandId())
                .setGrant(grant);
    }
}
