package dev.tideline.gateway.view;

import dev.tideline.domain.event.Reader;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.gateway.rows.Route;
import dev.tideline.v1.Audience;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The events that a reader both may see and has asked for.
 *
 * @param types the wanted types of business events
 * @param allCommunity every community event is wanted, whatever its type
 */
public record Selection(ReaderView view, TypePatterns types, boolean allCommunity, String workspaceId, String brandId) {
    /** The first seq from which events of this route are selected, or {@link Reader#NO_ACCESS}. */
    public long selectsFrom(Route route) {
        Audience audience = route.getAudience();
        boolean wanted = ((allCommunity && !route.getBusiness()) || types.matches(route.getType()))
                && (workspaceId.isEmpty() || workspaceId.equals(audience.getWorkspaceId()))
                && (brandId.isEmpty() || brandId.equals(audience.getBrandId()));
        return wanted ? view.seesFrom(audience) : Reader.NO_ACCESS;
    }

    /** A selected event has a term from each list of at least one of these alternatives. */
    public List<List<List<String>>> indexQuery() {
        List<List<String>> filtered = new ArrayList<>();
        filtered.add(
                allCommunity
                        ? view.businessTerms()
                        : Stream.concat(view.businessTerms().stream(), view.communityTerms().stream())
                                .toList());
        if (!types.isAll()) {
            filtered.add(types.patterns().stream().map(Terms::pattern).toList());
        }
        if (!workspaceId.isEmpty()) {
            filtered.add(List.of(Terms.workspace(workspaceId)));
        }
        if (!brandId.isEmpty()) {
            filtered.add(List.of(Terms.brand(brandId)));
        }
        // The narrowest list leads, and the reader's own is the longest.
        Collections.reverse(filtered);
        return allCommunity ? List.of(List.of(view.communityTerms()), filtered) : List.of(filtered);
    }

    /** About how many look-ups opening the index costs. */
    public int indexCost() {
        return view.access().size() + types.patterns().size();
    }
}
