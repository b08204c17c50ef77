package dev.tideline.gateway.store;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Terms;
import dev.tideline.runtime.disk.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One tenant's blocks and their index. */
public final class Shelf {
    private final EventStore store;
    private final Key space;
    private final Key blocks;
    private final Postings postings;

    public Shelf(EventStore store, Key space) {
        this.store = store;
        this.space = space;
        blocks = space.tag('b');
        postings = new Postings(store, space.tag('i'));
    }

    public Key space() {
        return space;
    }

    public Block block(long number) {
        return store.block(new BlockKey(blocks, number));
    }

    public void append(StoreBatch batch, List<Entry> entries) {
        SortedMap<Long, Set<String>> termsByBlock = new TreeMap<>();
        entries.stream()
                .collect(Collectors.groupingBy(entry -> Block.numberOf(entry.seq())))
                .forEach((number, own) -> {
                    BlockKey key = new BlockKey(blocks, number);
                    batch.append(key.row(), PackedBytes.pack(Block.encode(own)));
                    batch.changedBlocks().add(key);
                    termsByBlock.put(number, termsOf(own));
                });
        postings.add(batch, termsByBlock);
    }

    /** Changes a stored block's entries at once. The change must keep their routes. */
    public void rewrite(long number, UnaryOperator<Entry> change) {
        List<Entry> before = block(number).entries();
        List<Entry> after = before.stream().map(change).toList();
        if (!after.equals(before)) {
            store.write(batch -> {
                batch.put(blocks.plus(number), PackedBytes.pack(Block.encode(after)));
                batch.changedBlocks().add(new BlockKey(blocks, number));
            });
        }
    }

    public void forEachBlockWith(String term, long throughSeq, LongConsumer action) {
        Candidates listed = postings.of(term, 1, Block.numberOf(throughSeq));
        for (long number = listed.seek(0); number != Candidates.NONE; number = listed.seek(number + 1)) {
            action.accept(number);
        }
    }

    public void forEachBlock(LongConsumer action) {
        store.scan(blocks, (key, encoded) -> {
            action.accept(key.lastNumber());
            return true;
        });
    }

    /** Deletes the blocks before this one. */
    public void dropBefore(long number) {
        store.scan(blocks, (key, encoded) -> {
            if (key.lastNumber() < number) {
                store.write(batch -> {
                    batch.delete(key);
                    batch.changedBlocks().add(new BlockKey(blocks, key.lastNumber()));
                });
            }
            return key.lastNumber() < number;
        });
        postings.dropBefore(number);
    }

    Postings postings() {
        return postings;
    }

    @SuppressWarnings("ReferenceEquality") // Neighbours share one route object, which saves listing it again.
    private static Set<String> termsOf(List<Entry> entries) {
        Set<String> terms = new HashSet<>();
        Route listed = null;
        for (Entry entry : entries) {
            if (entry.route() != listed) {
                listed = entry.route();
                terms.addAll(Terms.ofAudience(listed.getAudience()));
                terms.addAll(Terms.ofType(listed.getType()));
            }
        }
        return terms;
    }
}
