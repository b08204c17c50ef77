package dev.tideline.projector.history;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.projector.rows.PostingRow;
import dev.tideline.projector.state.TenantState;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import dev.tideline.storage.Positions;
import dev.tideline.v1.Match;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.List;

/** Turns matches into sets of seqs, and gives the events that those find. */
final class Search {
    private static final int USUAL_EVENTS_A_ROW = 16;

    private final TenantState state;
    private final Order order;

    /** The terms whose rows may hold events. */
    private final List<Postings> holders = new ArrayList<>();

    private final Postings log;

    Search(TenantState state, Order order) {
        this.state = state;
        this.order = order;
        log = open(Terms.ALL, 1);
    }

    static boolean takes(Match match, StoredEvent event) {
        String scope = Terms.scope(match);
        return event.getObjectIdsList().containsAll(match.getObjectIdsList())
                && TypePatterns.of(match).matches(event.getType())
                && (scope.equals(Terms.ALL) || Terms.scopes(event).contains(scope));
    }

    /** Whether {@link #byObjects} may give events that the match does not take. */
    static boolean isLoose(Match match) {
        return match.getObjectIdsCount() > 0
                && !(TypePatterns.of(match).isAll() && Terms.scope(match).equals(Terms.ALL));
    }

    /** Just what the matches take. */
    Positions exact(List<Match> matches) {
        return matches.isEmpty()
                ? log
                : Positions.any(matches.stream().map(this::exact).toList());
    }

    /** As {@link #exact}, but a match that names objects is looked up by those alone. {@code expected} is how many events are wanted. */
    Positions byObjects(List<Match> matches, int expected) {
        if (matches.isEmpty()) {
            Postings all = open(Terms.ALL, 1 + expected / USUAL_EVENTS_A_ROW);
            holders.add(all);
            return all;
        }
        return Positions.any(matches.stream()
                .map(match -> match.getObjectIdsCount() == 0
                        ? exact(match)
                        : Positions.all(objects(
                                match, match.getObjectIdsCount() == 1 ? Math.max(1, expected / matches.size()) : 1)))
                .toList());
    }

    Positions anyOf(List<String> terms) {
        return Positions.any(terms.stream().map(term -> open(term, 1)).toList());
    }

    /** The encoded event at a position that a set has just found. */
    ByteString eventAt(long position) {
        for (Postings holder : holders) {
            ByteString copy = holder.eventAt(position);
            if (!copy.isEmpty()) {
                return copy;
            }
        }
        log.seek(position);
        return log.eventAt(position);
    }

    private Positions exact(Match match) {
        List<Positions> parts = new ArrayList<>(objects(match, 1));
        if (!Terms.scope(match).equals(Terms.ALL)) {
            parts.add(open(Terms.scope(match), 1));
        }
        TypePatterns types = TypePatterns.of(match);
        if (!types.isAll()) {
            parts.add(anyOf(types.patterns().stream()
                    .flatMap(pattern -> termsOf(pattern).stream())
                    .toList()));
        }
        return parts.isEmpty() ? open(Terms.ALL, 1) : Positions.all(parts);
    }

    private List<Postings> objects(Match match, int rowsAhead) {
        List<Postings> named = match.getObjectIdsList().stream()
                .distinct()
                .map(id -> open(Terms.object(id), rowsAhead))
                .toList();
        holders.addAll(named);
        return named;
    }

    /** A prefix that is too long to be indexed stands for each type that has it. */
    private List<String> termsOf(String pattern) {
        if (!pattern.endsWith("*")
                || pattern.chars().filter(letter -> letter == '.').count() <= TypePatterns.INDEXED_WORDS) {
            return List.of(Terms.type(pattern));
        }
        Key table = state.in(History.POSTINGS).key();
        Key prefix = table.plus(
                Terms.type(pattern.substring(0, pattern.length() - 1)).getBytes(US_ASCII));
        List<String> terms = new ArrayList<>();
        for (int known = -1; known < terms.size(); ) {
            known = terms.size();
            Key from = known == 0 ? prefix : table.plus(terms.get(known - 1)).end();
            state.snapshot()
                    .scanWeighed(
                            History.POSTINGS,
                            from,
                            prefix.end(),
                            Order.ASCENDING,
                            PostingRow::getWeight,
                            (key, row) -> {
                                byte[] term = key.withoutLastNumber().after(table);
                                return !terms.add(new String(term, 0, term.length - 1, US_ASCII));
                            });
        }
        return terms;
    }

    private Postings open(String term, int rowsAhead) {
        return new Postings(History.rowsOf(state, term), order, rowsAhead);
    }
}
