package dev.tideline.projector.state;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.MemberSets;
import dev.tideline.projector.rows.RoleRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The rows about roles, and the events that change them. */
public final class Roles {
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
    public static List<String> inOneOnly(List<String> ids, List<String> others) {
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

    public static Role require(TenantState state, String id) {
        RoleRow row = row(state, id).find();
        if (row == null) {
            throw Hidden.notFound("role", id, false);
        }
        return row.getRole();
    }
}
