package dev.tideline.projector.state;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.MemberSets;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.RosterRow;
import dev.tideline.projector.rows.SeqRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Member;
import dev.tideline.v1.MemberChange;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** The rows about members, and the events that change them. */
public final class Members {
    private static final Table<MemberRow> BY_ID = Table.cached('m', MemberRow.getDefaultInstance());
    private static final Table<IdRow> BY_NUMBER = Table.cached('n', IdRow.getDefaultInstance());
    private static final Table<RosterRow> ROSTER = Table.cached('o', RosterRow.getDefaultInstance());
    /** The events that hold a member's name. */
    private static final Table<SeqRow> NAMED_AT = Table.uncached('N', SeqRow.getDefaultInstance());

    private Members() {}

    public static Slot<MemberRow> row(TenantState state, String id) {
        return state.in(BY_ID).at(id);
    }

    public static @Nullable MemberRow present(TenantState state, String id) {
        MemberRow row = row(state, id).find();
        return row == null || row.getNumber() == 0 ? null : row;
    }

    public static MemberRow require(TenantState state, String id) {
        MemberRow row = present(state, id);
        if (row == null) {
            throw Hidden.notFound("member", id, false);
        }
        return row;
    }

    /** The numbers of the present members. Other sets may hold stale numbers, so they count only within this one. */
    public static ImmutableRoaringBitmap everyone(TenantState state) {
        return MemberSets.read(state.in(ROSTER).orEmpty().getMembers());
    }

    public static int nextNumber(TenantState state) {
        return state.in(ROSTER).orEmpty().getLastNumber() + 1;
    }

    public static MemberRow numbered(TenantState state, int number) {
        return require(state, state.in(BY_NUMBER).at(number).orEmpty().getId());
    }

    /** The member as callers see it. Deleting a role rewrites no member, so its id is dropped here. */
    public static Member shown(TenantState state, MemberRow row) {
        Member member = row.getMember();
        if (member.getRoleIdsCount() == 0) {
            return member;
        }
        List<String> roleIds = member.getRoleIdsList().stream()
                .filter(id -> Roles.exists(state, id))
                .toList();
        return member.toBuilder().clearRoleIds().addAllRoleIds(roleIds).build();
    }

    public static Optional<List<Long>> seqsNaming(TenantState state, String id) {
        return ErasedSeqs.filedUnder(state.in(NAMED_AT).at(id));
    }

    public static void applyJoined(Edit edit, Envelope event) {
        TenantState state = edit.state();
        String id = event.getMember().getMember().getId();
        int number = event.getMember().getNumber();
        MemberRow before = row(state, id).find();
        edit.put(
                row(state, id),
                MemberRow.newBuilder()
                        .setNumber(number)
                        .setJoinedSeq(event.getSeq())
                        .setRejoined(before != null)
                        .setFirstJoinedAtMs(before == null ? event.getAtMs() : before.getFirstJoinedAtMs())
                        .build());
        edit.put(state.in(BY_NUMBER).at(number), IdRow.newBuilder().setId(id).build());
        ByteString roster = MemberSets.with(state.in(ROSTER).orEmpty().getMembers(), List.of(number));
        edit.put(
                state.in(ROSTER),
                RosterRow.newBuilder().setMembers(roster).setLastNumber(number).build());
        applyUpdated(edit, event);
    }

    public static void applyUpdated(Edit edit, Envelope event) {
        Member member = event.getMember().getMember();
        Slot<MemberRow> slot = row(edit.state(), member.getId());
        MemberRow before = slot.orEmpty();
        edit.put(slot, before.toBuilder().setMember(member).build());
        edit.put(
                edit.state().in(NAMED_AT).at(member.getId()).at(event.getSeq()),
                SeqRow.newBuilder().setSeq(event.getSeq()).build());
        Roles.moveHolder(edit, before.getNumber(), before.getMember().getRoleIdsList(), member.getRoleIdsList());
    }

    public static void applyLeft(Edit edit, Envelope event) {
        TenantState state = edit.state();
        MemberChange change = event.getMember();
        int number = change.getNumber();
        Slot<MemberRow> slot = row(state, change.getMember().getId());
        edit.put(
                slot,
                slot.orEmpty().toBuilder()
                        .setMember(change.getMember())
                        .clearNumber()
                        .setBanned(change.getBanned())
                        .build());
        edit.delete(state.in(BY_NUMBER).at(number));
        RosterRow roster = state.in(ROSTER).orEmpty();
        edit.put(
                state.in(ROSTER),
                roster.toBuilder()
                        .setMembers(MemberSets.without(roster.getMembers(), List.of(number)))
                        .build());
    }

    public static void applyUnbanned(Edit edit, Envelope event) {
        Slot<MemberRow> slot = row(edit.state(), event.getObjectIds(0));
        edit.put(slot, slot.orEmpty().toBuilder().clearBanned().build());
    }

    public static void applyErased(Edit edit, Envelope event) {
        TenantState state = edit.state();
        String id = event.getObjectIds(0);
        edit.put(
                row(state, id),
                row(state, id).orEmpty().toBuilder().setErased(true).build());
        edit.discardBefore(state.in(NAMED_AT).at(id), event.getSeq());
    }
}
