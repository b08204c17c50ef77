package dev.tideline.projector.member;

import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.access.ScopeDecisions;
import dev.tideline.projector.channel.SightChanges;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Jobs;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.step.SentFields;
import dev.tideline.projector.step.Step;
import dev.tideline.storage.Key;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Grant;
import dev.tideline.v1.Member;
import dev.tideline.v1.MemberChange;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.SetMemberRolesRequest;
import dev.tideline.v1.UnbanRequest;
import dev.tideline.v1.UpdateMemberRequest;
import java.util.ArrayList;
import java.util.List;

/** Adding, changing and removing members. */
public final class MemberDecisions {

    private MemberDecisions() {}

    public static OperationResponse.Builder add(Step step, AddMemberRequest request) {
        step.viewer().requireAdmin();
        MemberRow before = Members.row(step.state(), request.getId()).orEmpty();
        if (before.getNumber() != 0) {
            throw Code.ALREADY_EXISTS.because("member " + Refusal.quote(request.getId()) + " already exists");
        }
        if (before.hasMember()) {
            Jobs.awaitErasure(step.state(), request.getId());
        }
        if (before.getBanned()) {
            throw Code.FAILED_PRECONDITION.because(Refusal.quote(request.getId()) + " is banned: call Unban first");
        }
        Member member = Member.newBuilder()
                .setId(request.getId())
                .setDisplayName(request.getDisplayName())
                .setPermission(request.getPermission())
                .addAllRoleIds(Roles.checked(step.state(), request.getRoleIdsList()))
                .build();
        step.emit(event(step, OwnType.MEMBER_JOINED, member, Members.nextNumber(step.state())));
        return Step.response().setMember(member);
    }

    public static OperationResponse.Builder update(Step step, UpdateMemberRequest request) {
        step.viewer().requireAdminOr(request.getId());
        if (request.hasPermission()) {
            step.viewer().requireAdmin();
        }
        MemberRow row = Members.require(step.state(), request.getId());
        Member before = Members.shown(step.state(), row);
        Member after = before.toBuilder()
                .setDisplayName(request.hasDisplayName() ? request.getDisplayName() : before.getDisplayName())
                .setPermission(request.hasPermission() ? request.getPermission() : before.getPermission())
                .build();
        if (!after.equals(before)) {
            step.emit(event(step, OwnType.MEMBER_UPDATED, after, row.getNumber())
                    .addAllChangedFields(SentFields.of(request)));
        }
        return Step.response().setMember(after);
    }

    public static OperationResponse.Builder setRoles(Step step, SetMemberRolesRequest request) {
        step.viewer().requireAdmin();
        MemberRow row = Members.require(step.state(), request.getMemberId());
        Member before = Members.shown(step.state(), row);
        List<String> roleIds = Roles.checked(step.state(), request.getRoleIdsList());
        if (Roles.areSame(roleIds, before.getRoleIdsList())) {
            return Step.response().setMember(before);
        }
        Member after = before.toBuilder().clearRoleIds().addAllRoleIds(roleIds).build();
        SightChanges.causedBy(
                step,
                event(step, OwnType.MEMBER_UPDATED, after, row.getNumber()).addChangedFields("role_ids"),
                row.getNumber(),
                Roles.inOneOnly(before.getRoleIdsList(), roleIds));
        return Step.response().setMember(after);
    }

    public static OperationResponse.Builder remove(Step step, RemoveMemberRequest request) {
        step.viewer().requireAdminOr(request.getId());
        if (request.getBan()) {
            step.viewer().requireAdmin();
        }
        leave(step, Members.require(step.state(), request.getId()), request.getBan());
        return Step.response();
    }

    public static OperationResponse.Builder unban(Step step, UnbanRequest request) {
        step.viewer().requireAdmin();
        if (Members.row(step.state(), request.getId()).orEmpty().getBanned()) {
            step.emit(step.event(OwnType.MEMBER_UNBANNED, Audiences.PLATFORM, request.getId()));
        }
        return Step.response();
    }

    /** If the member is added again, its feed says which grants it lost. */
    public static void leave(Step step, MemberRow row, boolean ban) {
        List<Grant> grants = new ArrayList<>();
        // A store of format 2 may hold any number, and the first already tell a mirror to start afresh.
        Scopes.grants(step.state(), row.getNumber())
                .scan(Key.ROOT, (key, grant) -> grants.add(grant) && grants.size() < Scopes.MAX_GRANTS);
        Member idOnly = Member.newBuilder().setId(row.getMember().getId()).build();
        Envelope.Builder event = event(step, OwnType.MEMBER_LEFT, idOnly, row.getNumber());
        event.getMemberBuilder().setBanned(ban);
        step.emit(event);
        grants.forEach(grant -> ScopeDecisions.announceRevoked(step, grant));
    }

    private static Envelope.Builder event(Step step, OwnType type, Member member, int number) {
        return step.event(type, Audiences.EVERYONE, member.getId())
                .setMember(MemberChange.newBuilder().setMember(member).setNumber(number));
    }
}
