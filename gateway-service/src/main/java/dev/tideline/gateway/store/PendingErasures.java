package dev.tideline.gateway.store;

import dev.tideline.domain.event.ErasedSubjects;
import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.view.Terms;
import dev.tideline.storage.Key;
import dev.tideline.storage.Positions;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The erasure orders that one tenant's blocks do not show yet. Readers apply them to what they read, so an order holds at
 * once, however much there is to rewrite. Changing it needs the partition's lock.
 */
final class PendingErasures {
    /** By block: a byte for each listed slot. */
    private final Key listedRows;

    /** By the order's seq: an order that names a subject. */
    private final Key searchRows;

    private final Roaring64NavigableMap listed = new Roaring64NavigableMap();
    private final Queue<Search> searches =
            new PriorityQueue<>(Comparator.comparingLong(search -> search.order.getSeq()));
    private final ErasedSubjects subjects = new ErasedSubjects();

    /** A copy for readers, made when one first needs it: what they began with must not change under them. */
    private @Nullable ErasedSubjects subjectsSeen;

    private volatile boolean empty = true;

    /** An order whose events are looked for in the blocks that hold a term. */
    static final class Search {
        final Envelope order;
        final String term;
        long nextBlock;

        private Search(Envelope order) {
            this.order = order;
            term = order.getErasure().hasMemberId()
                    ? Terms.EVERYONE
                    : Terms.channel(order.getAudience().getChannelId());
        }
    }

    /** What is to go from one block. {@code slots} has a bit for each that is listed. */
    record InBlock(long slots, ErasedSubjects subjects) implements EntryChange {
        @Override
        public boolean mayChange(Entry placeholder) {
            return !placeholder.route().getBusiness() && (isListed(placeholder) || !subjects.isEmpty());
        }

        @Override
        public Entry apply(Entry entry) {
            boolean reached = mayChange(entry) && (isListed(entry) || subjects.reach(entry.outline()));
            return reached ? entry.stripped() : entry;
        }

        private boolean isListed(Entry entry) {
            return (slots >>> Block.slotOf(entry.seq()) & 1) != 0;
        }
    }

    PendingErasures(Key space) {
        listedRows = space.tag('x');
        searchRows = space.tag('s');
    }

    void load(EventStore store) {
        store.scan(listedRows, (key, slots) -> {
            for (byte slot : slots) {
                list((key.lastNumber() << Block.SHIFT) + slot);
            }
            return true;
        });
        store.scan(searchRows, (key, order) -> {
            search(Wire.decode(Envelope.parser(), order));
            return true;
        });
    }

    boolean isEmpty() {
        return empty;
    }

    /** A scope's order takes only names and payloads that no gateway has. */
    void add(StoreBatch batch, Envelope event) {
        Erasure order = event.getErasure();
        for (long seq : order.getSeqsList()) {
            batch.append(listedRows.plus(Block.numberOf(seq)), new byte[] {(byte) Block.slotOf(seq)});
            list(seq);
        }
        if (Erasures.needsSearch(order) && !order.hasBrandId() && !order.hasWorkspaceId()) {
            Envelope kept = Erasures.orderOf(event).toBuilder()
                    .setAudience(Audience.newBuilder()
                            .setChannelId(event.getAudience().getChannelId()))
                    .build();
            batch.put(searchRows.plus(event.getSeq()), kept.toByteArray());
            search(kept);
        }
    }

    /** Null if nothing is. Ask before reading the block, as an order is forgotten once its blocks are rewritten. */
    @Nullable
    InBlock in(long block) {
        if (empty) {
            return null;
        }
        synchronized (this) {
            long slots = 0;
            for (int slot = 0; slot < Block.SIZE; slot++) {
                slots |= listed.contains((block << Block.SHIFT) + slot) ? 1L << slot : 0;
            }
            if (subjectsSeen == null) {
                subjectsSeen = subjects.copy();
            }
            return slots == 0 && subjectsSeen.isEmpty() ? null : new InBlock(slots, subjectsSeen);
        }
    }

    /** A block with listed seqs, or {@link Positions#END}. */
    synchronized long nextListedBlock() {
        return listed.isEmpty() ? Positions.END : Block.numberOf(listed.first());
    }

    synchronized @Nullable Search nextSearch() {
        return searches.peek();
    }

    synchronized void blockDone(StoreBatch batch, long block) {
        batch.delete(listedRows.plus(block));
        for (int slot = 0; slot < Block.SIZE; slot++) {
            listed.removeLong((block << Block.SHIFT) + slot);
        }
        empty = listed.isEmpty() && searches.isEmpty();
    }

    synchronized void searchDone(StoreBatch batch) {
        Search search = searches.remove();
        batch.delete(searchRows.plus(search.order.getSeq()));
        subjects.remove(search.order);
        // Until then the copy names more than it need, which takes nothing that is not erased already.
        subjectsSeen = searches.isEmpty() ? null : subjectsSeen;
        empty = listed.isEmpty() && searches.isEmpty();
    }

    private synchronized void list(long seq) {
        listed.addLong(seq);
        empty = false;
    }

    private synchronized void search(Envelope order) {
        searches.add(new Search(order));
        subjects.add(order);
        subjectsSeen = null;
        empty = false;
    }
}
