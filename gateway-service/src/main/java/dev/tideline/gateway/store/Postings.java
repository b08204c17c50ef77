package dev.tideline.gateway.store;

import dev.tideline.storage.Key;
import dev.tideline.storage.Positions;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Which of a tenant's blocks hold each term. A row covers a span of 1,024 blocks and lists runs of them, each as two two-byte offsets,
 * appended in any order. Readers load 256 rows at a time into a cached bitmap, which appends keep current.
 */
final class Postings {
    private static final int SPAN_SHIFT = 10;
    private static final int SPAN = 1 << SPAN_SHIFT;
    private static final int GROUP_SHIFT = SPAN_SHIFT + 8;
    private static final int GROUP = 1 << GROUP_SHIFT;

    private final EventStore store;
    private final Key root;
    // What the newest block is already listed under. Without it, events that come one by one would each append.
    private final Set<String> newestTerms = new HashSet<>();
    private long newestBlock = -1;
    private long droppedSpans;

    private record RowName(String term, long span) {}

    Postings(EventStore store, Key root) {
        this.store = store;
        this.root = root;
    }

    /** Lists blocks, given in order, under their terms. */
    void add(StoreBatch batch, SortedMap<Long, Set<String>> termsByBlock) {
        Map<RowName, BitSet> rows = new HashMap<>();
        termsByBlock.forEach((block, terms) -> {
            if (block > newestBlock) {
                newestBlock = block;
                newestTerms.clear();
            }
            for (String term : terms) {
                if (block < newestBlock || newestTerms.add(term)) {
                    rows.computeIfAbsent(new RowName(term, block >> SPAN_SHIFT), name -> new BitSet())
                            .set((int) (block % SPAN));
                }
            }
        });
        rows.forEach((name, blocks) -> {
            Key term = root.plus(name.term());
            byte[] runs = runsOf(blocks);
            batch.append(term.plus(name.span()), runs);
            // Unlike computeIfPresent, compute waits for a load that is under way, which may have missed these.
            batch.whenWritten(() -> store.listings()
                    .asMap()
                    .compute(
                            term.plus(name.span() >> (GROUP_SHIFT - SPAN_SHIFT)),
                            (group, listed) -> listed == null ? null : withRuns(listed.clone(), name.span(), runs)));
        });
    }

    /** Deletes the rows that list only blocks before this one. */
    void dropBefore(long block) {
        long firstKept = block >> SPAN_SHIFT;
        if (firstKept > droppedSpans) {
            store.scan(root, (key, offsets) -> {
                if (key.lastNumber() < firstKept) {
                    store.write(batch -> batch.delete(key));
                }
                return true;
            });
            droppedSpans = firstKept;
        }
    }

    /** It may or may not give blocks beyond {@code lastBlock}. */
    Positions of(String term, int direction, long lastBlock) {
        return new Cursor(root.plus(term), direction, lastBlock >> GROUP_SHIFT);
    }

    /** The blocks that may hold a query's events. It is a union of intersections of unions. */
    Positions of(List<List<List<String>>> query, int direction, long lastBlock) {
        Function<List<String>, Positions> anyOf = terms -> Positions.any(
                terms.stream().map(term -> of(term, direction, lastBlock)).toList());
        return Positions.any(query.stream()
                .map(lists -> Positions.all(lists.stream().map(anyOf).toList()))
                .toList());
    }

    /** Whether a query's terms can be searched between two blocks with no read of RocksDB. */
    boolean areCached(List<List<List<String>>> query, long firstBlock, long lastBlock) {
        return query.stream()
                .flatMap(List::stream)
                .flatMap(List::stream)
                .allMatch(term -> LongStream.rangeClosed(firstBlock >> GROUP_SHIFT, lastBlock >> GROUP_SHIFT)
                        .allMatch(group -> store.listings()
                                .asMap()
                                .containsKey(root.plus(term).plus(group))));
    }

    private static byte[] runsOf(BitSet blocks) {
        ByteBuffer runs = ByteBuffer.allocate(2 * Short.BYTES * blocks.cardinality());
        for (int from = blocks.nextSetBit(0); from >= 0; ) {
            int to = blocks.nextClearBit(from);
            runs.putShort((short) from).putShort((short) to);
            from = blocks.nextSetBit(to);
        }
        return Arrays.copyOf(runs.array(), runs.position());
    }

    private static RoaringBitmap withRuns(RoaringBitmap listed, long span, byte[] runs) {
        long first = (span << SPAN_SHIFT) % GROUP;
        for (ByteBuffer rest = ByteBuffer.wrap(runs); rest.hasRemaining(); ) {
            listed.add(first + rest.getShort(), first + rest.getShort());
        }
        return listed;
    }

    private RoaringBitmap load(Key term, long group) {
        RoaringBitmap listed = new RoaringBitmap();
        int spansShift = GROUP_SHIFT - SPAN_SHIFT;
        store.scan(term.plus(group << spansShift), term.plus((group + 1) << spansShift), (key, runs) -> {
            withRuns(listed, key.lastNumber(), runs);
            return true;
        });
        listed.runOptimize();
        return listed;
    }

    private final class Cursor implements Positions {
        private final Key term;
        private final int direction;
        private final long lastGroup;
        private long group = -1;
        private @Nullable RoaringBitmap listed;
        /** Saves a union from searching each of its parts again for every block that another part gives. */
        private long found = Long.MIN_VALUE;

        Cursor(Key term, int direction, long lastGroup) {
            this.term = term;
            this.direction = direction;
            this.lastGroup = lastGroup;
        }

        @Override
        public long seek(long position) {
            if (found < position) {
                found = search(position * direction);
            }
            return found;
        }

        private long search(long block) {
            int from = (int) (block % GROUP);
            for (long at = block >> GROUP_SHIFT; (lastGroup - at) * direction >= 0; at += direction) {
                RoaringBitmap blocks = enter(at);
                long next = direction > 0 ? blocks.nextValue(from) : blocks.previousValue(from);
                if (next >= 0) {
                    return ((at << GROUP_SHIFT) + next) * direction;
                }
                from = direction > 0 ? 0 : GROUP - 1;
            }
            return END;
        }

        private RoaringBitmap enter(long wanted) {
            if (listed == null || group != wanted) {
                group = wanted;
                listed = store.listings().get(term.plus(wanted), absent -> load(term, wanted));
            }
            return listed;
        }
    }
}
