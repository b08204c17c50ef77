package dev.tideline.gateway.store;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Terms;
import dev.tideline.runtime.disk.Key;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.rocksdb.RocksIterator;

/** One tenant's blocks and their index. The index says only which blocks hold a term, so it costs a row a block, not an event. */
public final class Shelf {
    private static final byte[] NOTHING = new byte[0];

    private final EventStore store;
    private final Key space;
    private final Key blocks;

    public Shelf(EventStore store, Key space) {
        this.store = store;
        this.space = space;
        blocks = space.tag('b');
    }

    public Key space() {
        return space;
    }

    public Block block(long number) {
        return store.block(blocks.plus(number));
    }

    public void append(StoreBatch batch, List<Entry> entries) {
        Map<Long, List<Entry>> byBlock =
                entries.stream().collect(Collectors.groupingBy(entry -> Block.numberOf(entry.seq())));
        byBlock.forEach((number, own) -> {
            Key key = blocks.plus(number);
            batch.append(key, Block.encode(own));
            batch.changedBlocks().add(key);
            Set<Route> routes = Collections.newSetFromMap(new IdentityHashMap<>());
            own.forEach(entry -> routes.add(entry.route()));
            termsOf(routes).forEach(term -> batch.put(postings(term).plus(number), NOTHING));
        });
    }

    /** Changes a stored block's entries at once. The change must keep their routes. */
    public void rewrite(long number, UnaryOperator<Entry> change) {
        List<Entry> before = block(number).entries();
        List<Entry> after = before.stream().map(change).toList();
        if (!after.equals(before)) {
            store.write(batch -> {
                batch.put(blocks.plus(number), Block.encode(after));
                batch.changedBlocks().add(blocks.plus(number));
            });
        }
    }

    public void forEachBlockWith(String term, LongConsumer action) {
        forEachNumber(postings(term), action);
    }

    public void forEachBlock(LongConsumer action) {
        forEachNumber(blocks, action);
    }

    /** Deletes the blocks before this one. */
    public void dropBefore(long number) {
        store.scan(blocks, (key, encoded) -> {
            if (key.lastNumber() < number) {
                store.write(batch -> {
                    termsOf(new Block(key.lastNumber(), encoded).distinctRoutes())
                            .forEach(term -> batch.delete(postings(term).plus(key.lastNumber())));
                    batch.delete(key);
                    batch.changedBlocks().add(key);
                });
            }
            return key.lastNumber() < number;
        });
    }

    /** Fills the buffer with the blocks that hold a term, from one block on in a direction, and returns how many. */
    int readPostings(String term, long from, int direction, long[] buffer) {
        Key prefix = postings(term);
        return store.use(db -> {
            try (RocksIterator rows = db.newIterator()) {
                if (direction > 0) {
                    rows.seek(prefix.plus(from).bytes());
                } else {
                    rows.seekForPrev(prefix.plus(from).bytes());
                }
                int count = 0;
                while (count < buffer.length && rows.isValid()) {
                    Key key = new Key(rows.key());
                    if (!key.startsWith(prefix)) {
                        break;
                    }
                    buffer[count++] = key.lastNumber();
                    if (direction > 0) {
                        rows.next();
                    } else {
                        rows.prev();
                    }
                }
                rows.status();
                return count;
            }
        });
    }

    private void forEachNumber(Key prefix, LongConsumer action) {
        store.scan(prefix, (key, value) -> {
            action.accept(key.lastNumber());
            return true;
        });
    }

    private Key postings(String term) {
        return space.tag('i').plus(term);
    }

    private static Set<String> termsOf(Set<Route> routes) {
        Set<String> terms = new HashSet<>();
        for (Route route : routes) {
            terms.addAll(Terms.ofAudience(route.getAudience()));
            terms.addAll(Terms.ofType(route.getType()));
        }
        return terms;
    }
}
