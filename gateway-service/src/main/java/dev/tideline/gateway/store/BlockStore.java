package dev.tideline.gateway.store;

import static java.util.Objects.requireNonNull;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Terms;
import dev.tideline.storage.Key;
import dev.tideline.storage.Positions;
import dev.tideline.v1.Envelope;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tenant's blocks and their index. Its methods that write need the partition's lock. */
public final class BlockStore {
    private final EventStore store;
    private final Key space;
    private final Key blocks;
    private final Postings postings;
    private final PendingErasures erasures;

    public BlockStore(EventStore store, Key space) {
        this.store = store;
        this.space = space;
        blocks = space.tag('b');
        postings = new Postings(store, space.tag('i'));
        erasures = new PendingErasures(space);
    }

    /** Reads back what a restart must not forget. */
    public void load() {
        erasures.load(store);
    }

    public Key space() {
        return space;
    }

    /** For routes and times only: its texts may have been erased. {@link Scan} gives events as readers may have them. */
    public Block block(long number) {
        return store.block(new BlockKey(blocks, number, BlockKey.WHOLE), bytes -> {});
    }

    public void append(StoreBatch batch, List<Entry> entries) {
        SortedMap<Long, Set<String>> termsByBlock = new TreeMap<>();
        IdentityHashMap<Route, List<String>> termsByRoute = new IdentityHashMap<>();
        entries.stream()
                .collect(Collectors.groupingBy(entry -> Block.numberOf(entry.seq())))
                .forEach((number, own) -> {
                    own.replaceAll(entry -> entry.isWide() ? setApart(batch, entry) : entry);
                    BlockKey key = new BlockKey(blocks, number, BlockKey.WHOLE);
                    batch.append(key.row(), PackedBytes.pack(Block.encode(own)));
                    batch.changedBlocks().add(key);
                    termsByBlock.put(number, termsOf(own, termsByRoute));
                });
        postings.add(batch, termsByBlock);
    }

    /** Takes an erasure order. It holds for readers from now on, and {@link #eraseOneBlock} does the rest. */
    public void erase(StoreBatch batch, Envelope order) {
        erasures.add(batch, order);
    }

    public boolean hasErasuresPending() {
        return !erasures.isEmpty();
    }

    public void eraseOneBlock() {
        long listed = erasures.nextListedBlock();
        PendingErasures.Search search = erasures.nextSearch();
        if (listed != Positions.END) {
            rewrite(listed, requireNonNull(erasures.in(listed)));
            store.write(batch -> erasures.blockDone(batch, listed));
        } else if (search != null) {
            long last = Block.numberOf(search.order.getSeq());
            long found = postings.of(search.term, 1, last).seek(search.nextBlock);
            if (found > last) {
                store.write(erasures::searchDone);
            } else {
                rewrite(found, requireNonNull(erasures.in(found)));
                search.nextBlock = found + 1;
            }
        }
    }

    /** Changes every stored entry at once, which is safe to repeat after a crash. */
    public void rewriteAll(EntryChange change) {
        store.scan(blocks, (row, encoded) -> {
            rewrite(BlockKey.ofRow(blocks, row), change);
            return true;
        });
    }

    /** Deletes the blocks before this one. */
    public void dropBefore(long number) {
        store.scan(blocks, (row, encoded) -> {
            BlockKey key = BlockKey.ofRow(blocks, row);
            if (key.number() < number) {
                store.write(batch -> {
                    batch.delete(row);
                    batch.changedBlocks().add(key);
                });
            }
            return key.number() < number;
        });
        postings.dropBefore(number);
    }

    /** A block, or a wide event's own, without what has been erased. {@code loaded} is told of bytes that were not at hand. */
    Block read(long number, int wideSlot, IntConsumer loaded) {
        EntryChange erased = erasures.in(number);
        Block block = store.block(new BlockKey(blocks, number, wideSlot), loaded);
        if (erased == null) {
            return block;
        }
        loaded.accept(block.weight());
        List<Entry> changed = changed(block, erased);
        return changed == null ? block : store.decode(number, Block.encode(changed));
    }

    boolean isCached(long number, int wideSlot) {
        return store.isCached(new BlockKey(blocks, number, wideSlot));
    }

    Postings postings() {
        return postings;
    }

    private Entry setApart(StoreBatch batch, Entry wide) {
        put(batch, new BlockKey(blocks, Block.numberOf(wide.seq()), Block.slotOf(wide.seq())), List.of(wide));
        return wide.placeholder();
    }

    private void rewrite(long number, EntryChange change) {
        rewrite(new BlockKey(blocks, number, BlockKey.WHOLE), change);
        for (Entry entry : block(number).entries()) {
            if (entry.isPlaceholder() && change.mayChange(entry)) {
                rewrite(new BlockKey(blocks, number, Block.slotOf(entry.seq())), change);
            }
        }
    }

    private void rewrite(BlockKey key, EntryChange change) {
        List<Entry> changed = changed(store.block(key, bytes -> {}), change);
        if (changed != null) {
            store.write(batch -> put(batch, key, changed));
        }
    }

    /** Null if the change leaves the block as it is. */
    private static @Nullable List<Entry> changed(Block block, EntryChange change) {
        List<Entry> before = block.entries();
        List<Entry> after = before.stream()
                .map(entry -> entry.isPlaceholder() ? entry : change.apply(entry))
                .toList();
        return after.equals(before) ? null : after;
    }

    private static void put(StoreBatch batch, BlockKey key, List<Entry> entries) {
        batch.put(key.row(), PackedBytes.pack(Block.encode(entries)));
        batch.changedBlocks().add(key);
    }

    /** Events that are alike share one route object, which saves listing it again. */
    private static Set<String> termsOf(List<Entry> entries, IdentityHashMap<Route, List<String>> known) {
        Set<String> terms = new HashSet<>();
        Set<Route> listed = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Entry entry : entries) {
            if (listed.add(entry.route())) {
                terms.addAll(known.computeIfAbsent(
                        entry.route(),
                        route -> Stream.concat(
                                        Terms.ofAudience(route.getAudience()).stream(),
                                        Terms.ofType(route.getType()).stream())
                                .toList()));
            }
        }
        return terms;
    }
}
