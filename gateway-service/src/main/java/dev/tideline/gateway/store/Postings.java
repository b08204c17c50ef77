package dev.tideline.gateway.store;

import dev.tideline.runtime.disk.Key;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * Which of a tenant's blocks hold each term. A row covers a span of 1,024 blocks and lists runs of them, each as two two-byte offsets,
 * appended in any order. So a rare term is a few tiny rows and a common one is skipped through without a seek.
 */
final class Postings {
    private static final int SPAN_SHIFT = 10;
    private static final int SPAN = 1 << SPAN_SHIFT;
    private static final int MAX_READ_AHEAD = 32;

    private final EventStore store;
    private final Key root;
    // What the newest block is already listed under. Without it, events that come one by one would each append.
    private final Set<String> newestTerms = new HashSet<>();
    private long newestBlock = -1;
    private long droppedSpans;

    private record RowName(String term, long span) {}

    private record Row(long span, BitSet blocks) {}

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
        rows.forEach((name, blocks) -> batch.append(root.plus(name.term()).plus(name.span()), runsOf(blocks)));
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

    Candidates of(String term, int direction) {
        return new Cursor(root.plus(term), direction);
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

    /** Reads ahead, further each time that it has used up what it read. */
    private final class Cursor implements Candidates {
        private final Key prefix;
        private final int direction;
        private final Deque<Row> ahead = new ArrayDeque<>();
        private int readAhead = 2;
        private boolean exhausted;

        Cursor(Key prefix, int direction) {
            this.prefix = prefix;
            this.direction = direction;
        }

        @Override
        public long seek(long block) {
            long span = block >> SPAN_SHIFT;
            for (long unread = span; ; ) {
                if (ahead.isEmpty() && !exhausted && unread >= 0) {
                    read(unread);
                }
                Row row = ahead.peek();
                if (row == null) {
                    return NONE;
                }
                if ((row.span() - span) * direction >= 0) {
                    int from = row.span() == span ? (int) (block % SPAN) : (direction > 0 ? 0 : SPAN - 1);
                    int found = direction > 0
                            ? row.blocks().nextSetBit(from)
                            : row.blocks().previousSetBit(from);
                    if (found >= 0) {
                        return (row.span() << SPAN_SHIFT) + found;
                    }
                    unread = row.span() + direction;
                }
                ahead.remove();
            }
        }

        private void read(long span) {
            store.scan(prefix, prefix.plus(span), direction, (key, runs) -> {
                BitSet blocks = new BitSet(SPAN);
                for (ByteBuffer listed = ByteBuffer.wrap(runs); listed.hasRemaining(); ) {
                    blocks.set(listed.getShort(), listed.getShort());
                }
                return ahead.add(new Row(key.lastNumber(), blocks)) && ahead.size() < readAhead;
            });
            exhausted = ahead.size() < readAhead;
            readAhead = Math.min(MAX_READ_AHEAD, 4 * readAhead);
        }
    }
}
