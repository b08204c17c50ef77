package dev.tideline.gateway.store;

import java.util.List;

/** The blocks that may hold a selection's events, in one direction, by unions and intersections of the index. */
interface Candidates {
    long NONE = -1;

    /** The first candidate at or beyond this block, or {@link #NONE}. Calls must not go back. */
    long seek(long block);

    static Candidates of(BlockStore blocks, List<List<List<String>>> query, int direction, long lastBlock) {
        return any(
                query.stream()
                        .map(lists -> all(lists.stream()
                                .map(terms -> any(
                                        terms.stream()
                                                .map(term -> blocks.postings().of(term, direction, lastBlock))
                                                .toList(),
                                        direction))
                                .toList()))
                        .toList(),
                direction);
    }

    private static Candidates any(List<Candidates> parts, int direction) {
        return block -> {
            long nearest = NONE;
            for (int index = 0; index < parts.size() && nearest != block; index++) {
                long found = parts.get(index).seek(block);
                if (found != NONE && (nearest == NONE || (found - nearest) * direction < 0)) {
                    nearest = found;
                }
            }
            return nearest;
        };
    }

    private static Candidates all(List<Candidates> parts) {
        return new Candidates() {
            private boolean sought;
            private long from;
            private long agreed;

            @Override
            public long seek(long block) {
                // The parts have moved on to the last answer, so they cannot be asked about the blocks before it.
                if (sought
                        && (agreed == NONE || (block >= Math.min(from, agreed) && block <= Math.max(from, agreed)))) {
                    return agreed;
                }
                sought = true;
                from = block;
                agreed = block;
                for (int index = 0, agreeing = 0;
                        agreeing < parts.size() && agreed != NONE;
                        index = (index + 1) % parts.size()) {
                    long found = parts.get(index).seek(agreed);
                    agreeing = found == agreed ? agreeing + 1 : 1;
                    agreed = found;
                }
                return agreed;
            }
        };
    }
}
