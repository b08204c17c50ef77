package dev.tideline.projector.member;

import com.google.protobuf.ByteString;
import dev.tideline.projector.channel.SightChanges;
import dev.tideline.projector.rows.RoleRow;
import dev.tideline.projector.step.Audiences;
import dev.tideline.projector.step.Edit;
import dev.tideline.projector.step.Hidden;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.event.MemberSets;
import dev.tideline.runtime.event.OwnType;
import dev.tideline.runtime.failure.Code;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.DeleteRoleRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Role;
import dev.tideline.v1.UpdateRoleRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Roles: their rows, decisions and appliers. */
public final class Roles {
    private static final int MAX_ROLES = 1000;
    private static final Table<RoleRow> ROLES = Table.cached('r', RoleRow.getDefaultInstance());

    private Roles() {}

    static Slot<RoleRow> row(TenantState state, String id) {
        return state.in(ROLES).at(id);
    }

    public static List<Role> all(TenantState state) {
        List<Role> roles = new ArrayList<>();
        state.in(ROLES).forEach(row -> roles.add(row.getRole()));
        return roles;
    }

    public static boolean exists(TenantState state, String id) {
        return row(state, id).exists();
    }

    public static ByteString holders(TenantState state, String id) {
        return row(state, id).orEmpty().getHolders();
    }

    /** The ids that are in just one of the lists. */
    static List<String> inOneOnly(List<String> ids, List<String> others) {
        return Stream.concat(ids.stream(), others.stream())
                .filter(id -> ids.contains(id) != others.contains(id))
                .toList();
    }

    /** The distinct ids, each of which must be a role. */
    public static List<String> checked(TenantState state, List<String> ids) {
        return ids.stream().distinct().map(id -> require(state, id).getId()).toList();
    }

    public static boolean areSame(List<String> ids, List<String> others) {
        return Set.copyOf(ids).equals(Set.copyOf(others));
    }

    public static OperationResponse.Builder create(Step step, CreateRoleRequest request) {
        step.viewer().requireAdmin();
        if (all(step.state()).size() >= MAX_ROLES) {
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
        Role before = require(step.state(), request.getId());
        return before.getName().equals(request.getName())
                ? Step.response().setRole(before)
                : put(step, before.toBuilder().setName(request.getName()).build());
    }

    public static OperationResponse.Builder delete(Step step, DeleteRoleRequest request) {
        step.viewer().requireAdmin();
        Role role = require(step.state(), request.getId());
        SightChanges.causedBy(
                step,
                step.event(OwnType.ROLE_DELETED, Audiences.EVERYONE, role.getId())
                        .setRole(role),
                0,
                List.of(role.getId()));
        return Step.response().setRole(role);
    }

    public static void applyUpdated(Edit edit, Envelope event) {
        Slot<RoleRow> slot = row(edit.state(), event.getRole().getId());
        edit.put(slot, slot.orEmpty().toBuilder().setRole(event.getRole()).build());
    }

    public static void applyDeleted(Edit edit, Envelope event) {
        edit.delete(row(edit.state(), event.getRole().getId()));
    }

    static void moveHolder(Edit edit, int number, List<String> from, List<String> to) {
        inOneOnly(from, to).forEach(id -> {
            Slot<RoleRow> slot = row(edit.state(), id);
            RoleRow role = slot.find();
            if (role != null) {
                ByteString holders = to.contains(id)
                        ? MemberSets.with(role.getHolders(), List.of(number))
                        : MemberSets.without(role.getHolders(), List.of(number));
                edit.put(slot, role.toBuilder().setHolders(holders).build());
            }
        });
    }

    private static OperationResponse.Builder put(Step step, Role role) {
        step.emit(step.event(OwnType.ROLE_UPDATED, Audiences.EVERYONE, role.getId())
                .addChangedFields("name")
                .setRole(role));
        return Step.response().setRole(role);
    }

    private static Role require(TenantState state, String id) {
        RoleRow row = row(state, id).find();
        if (row == null) {
            throw Hidden.notFound("role", id, false);
        }
        return row.getRole();
    }
}
