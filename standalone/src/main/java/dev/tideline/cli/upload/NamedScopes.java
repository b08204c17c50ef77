package dev.tideline.cli.upload;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListBrandsResponse;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;
import dev.tideline.v1.ListWorkspacesRequest;
import dev.tideline.v1.ListWorkspacesResponse;
import dev.tideline.v1.NewEvent;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The brands, workspaces and members that an input names, each with the first line that does. */
final class NamedScopes {
    private static final String BRAND = "brand";
    private static final String WORKSPACE = "workspace";
    private static final String MEMBER = "member";

    private record Scope(String kind, String id) {}

    private final Map<Scope, Position> unconfirmed = new LinkedHashMap<>();

    void note(NumberedEvent numbered) {
        NewEvent event = numbered.event();
        note(BRAND, event.getBrandId().toLowerCase(Locale.ROOT), numbered.position());
        note(WORKSPACE, event.getWorkspaceId().toLowerCase(Locale.ROOT), numbered.position());
        note(MEMBER, event.getMemberId(), numbered.position());
    }

    /** Throws for the first line whose scope the server does not list. */
    void confirm(TidelineClient client) {
        page(BRAND, token -> {
            ListBrandsResponse page = client.read(
                    Query.LIST_BRANDS,
                    ListBrandsRequest.newBuilder().setPageToken(token).build());
            page.getBrandsList().forEach(brand -> unconfirmed.remove(new Scope(BRAND, brand.getId())));
            return page.getNextPageToken();
        });
        page(WORKSPACE, token -> {
            ListWorkspacesResponse page = client.read(
                    Query.LIST_WORKSPACES,
                    ListWorkspacesRequest.newBuilder().setPageToken(token).build());
            page.getWorkspacesList().forEach(workspace -> unconfirmed.remove(new Scope(WORKSPACE, workspace.getId())));
            return page.getNextPageToken();
        });
        page(MEMBER, token -> {
            ListMembersResponse page = client.read(
                    Query.LIST_MEMBERS,
                    ListMembersRequest.newBuilder().setPageToken(token).build());
            page.getMembersList().forEach(member -> unconfirmed.remove(new Scope(MEMBER, member.getId())));
            return page.getNextPageToken();
        });
        if (!unconfirmed.isEmpty()) {
            Map.Entry<Scope, Position> first = unconfirmed.entrySet().iterator().next();
            throw new BadLine(
                    first.getValue(),
                    "there is no " + first.getKey().kind() + " "
                            + Refusal.quote(first.getKey().id()));
        }
    }

    private void note(String kind, String id, Position position) {
        if (!id.isEmpty()) {
            unconfirmed.putIfAbsent(new Scope(kind, id), position);
        }
    }

    private void page(String kind, UnaryOperator<String> readPage) {
        String token = "";
        while (unconfirmed.keySet().stream().anyMatch(scope -> scope.kind().equals(kind))) {
            token = readPage.apply(token);
            if (token.isEmpty()) {
                return;
            }
        }
    }
}
