package dev.tideline.projector.access;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.rows.ScopeRow;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Match;

/** What a viewer may do with a business scope. */
public final class ScopeAccess {
    private ScopeAccess() {}

    /** The audience of the one scope that a write names, where the viewer must be allowed to write. */
    public static Audience writable(Viewer viewer, String workspaceId, String brandId, String memberId) {
        Audience audience = Audiences.PLATFORM;
        if (!memberId.isEmpty()) {
            audience = Audiences.self(
                    Members.require(viewer.state(), memberId).getMember().getId());
        } else if (!workspaceId.isEmpty() || !brandId.isEmpty()) {
            audience = Scopes.audience(live(viewer, workspaceId, brandId));
        }
        requireWrite(viewer, audience);
        return audience;
    }

    public static void requireWrite(Viewer viewer, Audience audience) {
        Viewer.require(
                viewer.isStaff()
                        || viewer.subject().equals(audience.getMemberId())
                        || hasWriteGrant(viewer, audience.getWorkspaceId(), "")
                        || hasWriteGrant(viewer, audience.getWorkspaceId(), audience.getBrandId()),
                "staff, or a member with write access to the scope,");
    }

    /** Checks the scope filters of a read. A deleted scope passes, so its readers learn of it. */
    public static void checkFilters(Viewer viewer, String workspaceId, String brandId) {
        if (!workspaceId.isEmpty()) {
            seen(viewer, workspaceId, "");
        }
        if (!brandId.isEmpty()) {
            seen(viewer, "", brandId);
        }
    }

    /** The audience of the one scope that a match names, of which the viewer must see something. A former member's passes. */
    public static Audience matched(Viewer viewer, Match match) {
        checkFilters(viewer, match.getWorkspaceId(), match.getBrandId());
        String memberId = match.getMemberId();
        if (memberId.isEmpty()) {
            return Scopes.audience(Scopes.row(viewer.state(), match.getWorkspaceId(), match.getBrandId())
                    .orEmpty());
        }
        boolean exists = Members.row(viewer.state(), memberId).exists();
        if (!exists || !viewer.sees(Audiences.self(memberId))) {
            throw Hidden.notFound("member", memberId, exists);
        }
        return Audiences.self(memberId);
    }

    /** Whether the viewer sees the scope or, of a workspace, any brand. */
    static boolean seesAnyOf(Viewer viewer, ScopeRow scope) {
        return viewer.sees(Scopes.audience(scope))
                || (scope.getBrandId().isEmpty()
                        && Scopes.grants(viewer.state(), viewer.memberNumber())
                                        .at(scope.getWorkspaceId())
                                        .first(Key.ROOT)
                                != null);
    }

    /** A scope that is not deleted, and that the viewer sees or manages. */
    static ScopeRow live(Viewer viewer, String workspaceId, String brandId) {
        ScopeRow scope = Scopes.row(viewer.state(), workspaceId, brandId).find();
        if (scope == null || scope.getDeleted() || !(viewer.isAdmin() || seesAnyOf(viewer, scope))) {
            throw notFound(workspaceId, brandId, scope != null && !scope.getDeleted());
        }
        return scope;
    }

    private static void seen(Viewer viewer, String workspaceId, String brandId) {
        ScopeRow scope = Scopes.row(viewer.state(), workspaceId, brandId).find();
        if (scope == null || !seesAnyOf(viewer, scope)) {
            throw notFound(workspaceId, brandId, scope != null);
        }
    }

    private static boolean hasWriteGrant(Viewer viewer, String workspaceId, String brandId) {
        return Scopes.grant(viewer.state(), viewer.memberNumber(), workspaceId, brandId)
                .orEmpty()
                .getWrite();
    }

    private static Refusal notFound(String workspaceId, String brandId, boolean exists) {
        return brandId.isEmpty()
                ? Hidden.notFound("workspace", workspaceId, exists)
                : Hidden.notFound("brand", brandId, exists);
    }
}
