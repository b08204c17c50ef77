package dev.tideline.projector.visibility;

import dev.tideline.domain.event.Reader;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Revocations;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.TenantState;
import dev.tideline.v1.Channel;
import dev.tideline.v1.Permission;
import java.util.Objects;

/** A caller that has been let in to a tenant, with its access read from the state. */
public final class Viewer implements Reader {
    private final TenantState state;
    private final Caller caller;
    private final MemberRow member;

    /** {@code member} is empty for staff who are not members. */
    private Viewer(TenantState state, Caller caller, MemberRow member) {
        this.state = state;
        this.caller = caller;
        this.member = member;
    }

    public static Viewer admit(TenantState state, Caller caller) {
        if (Revocations.refuses(state, caller)) {
            throw TokenRules.revoked();
        }
        Viewer viewer = admitted(state, caller);
        if (!viewer.isMember() && !caller.getStaff()) {
            throw TokenRules.notAMember(caller);
        }
        return viewer;
    }

    /** The caller of a job, which goes on whatever has become of the caller's access. */
    public static Viewer admitted(TenantState state, Caller caller) {
        return new Viewer(
                state,
                caller,
                Objects.requireNonNullElse(
                        Members.present(state, caller.getSubject()), MemberRow.getDefaultInstance()));
    }

    public TenantState state() {
        return state;
    }

    public boolean isMember() {
        return member.getNumber() != 0;
    }

    public MemberRow requireMember() {
        if (!isMember()) {
            throw TokenRules.notAMember(caller);
        }
        return member;
    }

    public boolean holds(Permission permission) {
        return isStaff() || member.getMember().getPermissionValue() >= permission.getNumber();
    }

    public boolean isAdmin() {
        return holds(Permission.PERMISSION_ADMIN);
    }

    public void requireModerator() {
        require(holds(Permission.PERMISSION_MODERATOR), "a moderator");
    }

    public void requireAdmin() {
        require(isAdmin(), "an admin");
    }

    public void requireAdminOr(String memberId) {
        require(isAdmin() || subject().equals(memberId), "an admin or the member itself");
    }

    public void requireStaff() {
        require(isStaff(), "a staff token");
    }

    /** The channel, which the viewer must see. */
    public Channel seenChannel(String id) {
        ChannelRow row = Channels.row(state, id).find();
        if (row == null || !sees(Audiences.channel(id))) {
            throw Hidden.notFound("channel", id, row != null);
        }
        return row.getChannel();
    }

    /** The channel, which the viewer must see or, as an admin, be able to manage. */
    public ChannelRow knownChannel(String id) {
        ChannelRow row = Channels.row(state, id).find();
        if (row == null || !((isAdmin() && !row.getChannel().getDm()) || sees(Audiences.channel(id)))) {
            throw Hidden.notFound("channel", id, row != null);
        }
        return row;
    }

    public static void require(boolean allowed, String who) {
        if (!allowed) {
            throw Code.PERMISSION_DENIED.because("only " + who + " may do this");
        }
    }

    @Override
    public boolean isStaff() {
        return caller.getStaff();
    }

    @Override
    public String subject() {
        return caller.getSubject();
    }

    @Override
    public int memberNumber() {
        return member.getNumber();
    }

    @Override
    public boolean hasWorkspaceGrant(String workspaceId) {
        return Scopes.grant(state, memberNumber(), workspaceId, "").exists();
    }

    @Override
    public boolean hasBrandGrant(String brandId) {
        return Scopes.grant(
                        state,
                        memberNumber(),
                        Scopes.brand(state, brandId).orEmpty().getWorkspaceId(),
                        brandId)
                .exists();
    }

    @Override
    public long accessStart(String channelId) {
        return new MemberChannels(state, member).accessStart(channelId);
    }
}
