package dev.tideline.projector.access;

import dev.tideline.domain.event.Names;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.ScopeRow;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.Brand;
import dev.tideline.v1.Grant;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListBrandsResponse;
import dev.tideline.v1.ListGrantsRequest;
import dev.tideline.v1.ListGrantsResponse;
import dev.tideline.v1.ListWorkspacesRequest;
import dev.tideline.v1.ListWorkspacesResponse;
import dev.tideline.v1.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Lists of workspaces, brands and grants. */
public final class ScopeReads {
    private ScopeReads() {}

    public static ListWorkspacesResponse workspaces(Viewer viewer, ListWorkspacesRequest request) {
        Slot<ScopeRow> rows = Scopes.workspaces(viewer.state());
        Page<Workspace> page = new Page<>(rows, request.getPageToken(), Page.limit(request.getLimit()));
        BiPredicate<Key, ScopeRow> list = (key, row) -> row.getDeleted()
                ? page.skip(key)
                : page.offer(
                        key,
                        Workspace.newBuilder()
                                .setId(row.getWorkspaceId())
                                .setName(row.getName())
                                .build());
        if (viewer.isAdmin()) {
            rows.scan(page.from(), list);
        } else {
            Iterator<Slot<ScopeRow>> granted = grantedScopes(viewer)
                    .map(ScopeRow::getWorkspaceId)
                    .distinct()
                    .map(rows::at)
                    .filter(slot -> slot.key().compareTo(page.from()) >= 0)
                    .iterator();
            for (boolean wanted = true; wanted && granted.hasNext(); ) {
                Slot<ScopeRow> slot = granted.next();
                wanted = list.test(slot.key(), slot.orEmpty());
            }
        }
        return ListWorkspacesResponse.newBuilder()
                .addAllWorkspaces(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }

    public static ListBrandsResponse brands(Viewer viewer, ListBrandsRequest request) {
        Slot<IdRow> rows = Scopes.liveBrands(viewer.state());
        Page<Brand> page = new Page<>(rows, request.getPageToken(), Page.limit(request.getLimit()));
        String workspaceId = Names.optionalUuid("workspace_id", request.getWorkspaceId());
        Slot<IdRow> wanted = workspaceId.isEmpty()
                ? rows
                : rows.at(ScopeAccess.live(viewer, workspaceId, "").getWorkspaceId());
        List<Key> ranges = viewer.isAdmin() ? List.of(wanted.key()) : grantedRanges(viewer, rows.key(), wanted.key());
        for (int range = 0; range < ranges.size() && !page.hasMore(); range++) {
            rows.moved(ranges.get(range)).scan(page.from(), (key, listed) -> {
                ScopeRow row = Scopes.brand(viewer.state(), listed.getId()).orEmpty();
                return page.offer(
                        key,
                        Brand.newBuilder()
                                .setId(row.getBrandId())
                                .setName(row.getName())
                                .setWorkspaceId(row.getWorkspaceId())
                                .build());
            });
        }
        return ListBrandsResponse.newBuilder()
                .addAllBrands(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }

    public static ListGrantsResponse grants(Viewer viewer, ListGrantsRequest request) {
        TenantState state = viewer.state();
        String memberId = request.getMemberId().isEmpty() ? viewer.subject() : request.getMemberId();
        viewer.requireAdminOr(memberId);
        Slot<Grant> rows = Scopes.grants(state, Members.require(state, memberId).getNumber());
        Page<Grant> page = new Page<>(rows, request.getPageToken(), Page.limit(request.getLimit()));
        rows.scan(
                page.from(),
                (key, grant) -> Scopes.isDeleted(state, grant.getWorkspaceId(), grant.getBrandId())
                        ? page.skip(key)
                        : page.offer(key, grant));
        return ListGrantsResponse.newBuilder()
                .addAllGrants(page.items())
                .setNextPageToken(page.nextToken())
                .build();
    }

    /**
     * The parts of {@code wanted} that the viewer's grants cover, in a table keyed by workspace and then brand. They are
     * in order and do not overlap.
     */
    public static List<Key> grantedRanges(Viewer viewer, Key table, Key wanted) {
        return grantedScopes(viewer)
                .filter(scope -> scope.getBrandId().isEmpty() || !viewer.hasWorkspaceGrant(scope.getWorkspaceId()))
                .map(scope -> scope.getBrandId().isEmpty()
                        ? table.plus(scope.getWorkspaceId())
                        : table.plus(scope.getWorkspaceId()).plus(scope.getBrandId()))
                .filter(range -> range.startsWith(wanted) || wanted.startsWith(range))
                .map(wanted::orLater)
                .toList();
    }

    private static Stream<ScopeRow> grantedScopes(Viewer viewer) {
        List<Grant> grants = new ArrayList<>();
        Scopes.grants(viewer.state(), viewer.memberNumber()).forEach(grants::add);
        return grants.stream()
                .map(grant -> Scopes.row(viewer.state(), grant.getWorkspaceId(), grant.getBrandId())
                        .orEmpty());
    }
}
