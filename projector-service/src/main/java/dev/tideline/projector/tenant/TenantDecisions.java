package dev.tideline.projector.tenant;

import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.step.SentFields;
import dev.tideline.projector.step.Step;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ServerInfo;
import dev.tideline.v1.UpdateServerRequest;

/** CreateTenant, DeleteTenant and UpdateServer. */
public final class TenantDecisions {
    private TenantDecisions() {}

    public static OperationResponse.Builder create(Step step, String tenant, CreateTenantRequest request) {
        step.viewer().requireStaff();
        if (step.head() > 0) {
            throw Code.ALREADY_EXISTS.because("tenant " + Refusal.quote(tenant) + " already exists");
        }
        step.emit(step.event(OwnType.TENANT_CREATED, Audiences.PLATFORM, tenant)
                .setServer(ServerInfo.newBuilder().setName(request.getName().isEmpty() ? tenant : request.getName())));
        return Step.response();
    }

    public static OperationResponse.Builder delete(Step step, String tenant) {
        step.viewer().requireStaff();
        step.emit(step.event(OwnType.TENANT_DELETED, Audiences.PLATFORM, tenant)
                .setErasure(Erasure.newBuilder().setWholeTenant(true)));
        return Step.response();
    }

    public static OperationResponse.Builder updateServer(Step step, String tenant, UpdateServerRequest request) {
        step.viewer().requireAdmin();
        ServerInfo before = Tenants.serverInfo(step.state());
        ServerInfo after = ServerInfo.newBuilder()
                .setName(request.hasName() ? request.getName() : before.getName())
                .setDescription(request.hasDescription() ? request.getDescription() : before.getDescription())
                .setBannerUrl(request.hasBannerUrl() ? request.getBannerUrl() : before.getBannerUrl())
                .setIconUrl(request.hasIconUrl() ? request.getIconUrl() : before.getIconUrl())
                .build();
        if (!after.equals(before)) {
            step.emit(step.event(OwnType.SERVER_UPDATED, Audiences.EVERYONE, tenant)
                    .addAllChangedFields(SentFields.of(request))
                    .setServer(after));
        }
        return Step.response();
    }

    /** The first event of a renewed epoch. It changes nothing else, and tells open streams that the epoch is new. */
    public static OperationResponse.Builder announceEpoch(Step step, String tenant) {
        step.emit(step.event(OwnType.SERVER_UPDATED, Audiences.EVERYONE, tenant)
                .addChangedFields("epoch")
                .setServer(Tenants.serverInfo(step.state())));
        return Step.response();
    }
}
