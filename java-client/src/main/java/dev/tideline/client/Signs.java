package dev.tideline.client;

import dev.tideline.client.FeedFollower.Bootstrap;
import dev.tideline.v1.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The events that stand for changes to many records, which have no event each. */
record Signs(boolean staff, String subject) {
    private static final int MAX_PATTERNS = 50;
    private static final List<String> OF_SCOPES = List.of("brand.deleted", "workspace.deleted");

    /** They are in no brand or workspace, so a filter on one hides them. */
    static final List<String> OF_ACCESS = List.of("access.granted", "access.revoked", "member.joined");

    static Signs of(TidelineClient client) {
        String token = client.transport().tokens().get();
        return new Signs(JsonAnswers.claim(token, "plane").equals("staff"), JsonAnswers.claim(token, "sub"));
    }

    FeedFilter addedTo(FeedFilter filter) {
        List<String> types = new ArrayList<>(filter.types());
        Stream.concat(OF_SCOPES.stream(), staff ? Stream.empty() : OF_ACCESS.stream())
                .filter(type -> !filter.takesType(type))
                .forEach(types::add);
        boolean fits = types.size() <= MAX_PATTERNS || filter.types().size() > MAX_PATTERNS;
        return new FeedFilter(fits ? types : List.of(), filter.brandId(), filter.workspaceId());
    }

    /** Staff see every member's grants, and gain or lose nothing by them. */
    Optional<Bootstrap> meaningOf(Change event) {
        if (OF_SCOPES.contains(event.getType())) {
            return Optional.of(Bootstrap.SCOPE_DELETED);
        }
        if (staff) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (event.getType()) {
                    case "access.granted" -> Bootstrap.ACCESS_GRANTED;
                    case "access.revoked" -> Bootstrap.ACCESS_REVOKED;
                    case "member.joined" ->
                        event.getData().getObjectIdsList().contains(subject) ? Bootstrap.ACCESS_GRANTED : null;
                    default -> null;
                });
    }
}
