package dev.tideline.projector.member;

import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.projector.channel.SightChanges;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.step.Step;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.DeleteRoleRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Role;
import dev.tideline.v1.UpdateRoleRequest;
import java.util.List;

/** Creating, renaming and deleting roles. */
public final class RoleDecisions {
    private RoleDecisions() {}

    private static final int MAX_ROLES = 1000;

    public static OperationResponse.Builder create(Step step, CreateRoleRequest request) {
        step.viewer().requireAdmin();
        if (Roles.all(step.state()).size() >= MAX_ROLES) {
            throw Code.FAILED_PRECONDITION.because("a tenant may have at most 1,000 roles");
        }
        return put(
                step,
                Role.newBuilder()
                        .setId(step.newId('r'))
                        .setName(request.getName())
                        .build());
    }

    public static OperationResponse.Builder update(Step step, UpdateRoleRequest request) {
        step.viewer().requireAdmin();
        Role before = Roles.require(step.state(), request.getId());
        return before.getName().equals(request.getName())
                ? Step.response().setRole(before)
                : put(step, before.toBuilder().setName(request.getName()).build());
    }

    public static OperationResponse.Builder delete(Step step, DeleteRoleRequest request) {
        step.viewer().requireAdmin();
        Role role = Roles.require(step.state(), request.getId());
        SightChanges.causedBy(
                step,
                step.event(OwnType.ROLE_DELETED, Audiences.EVERYONE, role.getId())
                        .setRole(role),
                0,
                List.of(role.getId()));
        return Step.response().setRole(role);
    }

    private static OperationResponse.Builder put(Step step, Role role) {
        step.emit(step.event(OwnType.ROLE_UPDATED, Audiences.EVERYONE, role.getId())
                .addChangedFields("name")
                .setRole(role));
        return Step.response().setRole(role);
    }
}
