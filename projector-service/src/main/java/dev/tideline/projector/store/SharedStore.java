package dev.tideline.projector.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.MessageLite;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows between its one writer and its readers. A long read lets the writer through: it pauses, and the
 * writer first hands it the rows that it is about to change. So a read sees one state, and holds no write up for long.
 */
public final class SharedStore {
    /** How much a read does between looks at whether the writer waits. */
    private static final int PAUSE_EVERY_BYTES = 512 * 1024;

    private static final int MAX_PRESERVED_BYTES = 16 * 1024 * 1024;

    private final CachedStore store;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Set<Reading> paused = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** The state that a read began on is gone. */
    private static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public SharedStore(CachedStore store) {
        this.store = store;
    }

    /** Only for the writer's thread. */
    public Overlay newOverlay() {
        return new Overlay(store);
    }

    public void write(Overlay changes) {
        if (!changes.isEmpty()) {
            exclusively(() -> {
                // A write that fails halfway leaves no state to read.
                boolean wasClosed = closed;
                closed = true;
                paused.forEach(reading -> reading.preserveFrom(changes));
                changes.writeThrough();
                closed = wasClosed;
            });
        }
    }

    /** Null if the store has closed, or changed too much during the read. */
    public <T> @Nullable T read(Budget budget, Function<Reading, T> read) {
        Reading reading = new Reading(budget);
        lock.readLock().lock();
        try {
            return closed ? null : read.apply(reading);
        } catch (Overtaken e) {
            return null;
        } finally {
            paused.remove(reading);
            lock.readLock().unlock();
        }
    }

    /** For a read of a row or two. Null if it would have to wait. */
    public <T> @Nullable T peek(Function<Snapshot, @Nullable T> read) {
        if (!lock.readLock().tryLock()) {
            return null;
        }
        try {
            return closed ? null : read.apply(Snapshot.uncharged(store));
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Waits until no read is in the store, so that it can be closed. */
    public void close() {
        exclusively(() -> closed = true);
    }

    private void exclusively(Runnable action) {
        lock.writeLock().lock();
        try {
            action.run();
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** One read. Its fields are guarded by the store's lock. */
    public final class Reading implements Rows {
        private final Budget budget;
        private final Overlay seen = new Overlay(store);
        private @Nullable Key space;
        private Key ignored = Key.ROOT;
        private long nextPauseAt = PAUSE_EVERY_BYTES;
        private long preservedBytes;
        private boolean scanning;

        private Reading(Budget budget) {
            this.budget = budget;
        }

        public Snapshot snapshot() {
            return new Snapshot(this, budget);
        }

        /** Lets the read pause. From here on it reads only below {@code space}, and not below {@code ignored}. */
        public void narrowTo(Key space, Key ignored) {
            this.space = space;
            this.ignored = ignored;
        }

        @Override
        public <V extends MessageLite> @Nullable V find(Table<V> table, Key key) {
            if (!scanning && isPauseDue()) {
                pause();
            }
            return seen.find(table, key);
        }

        /** No write may come while an iterator is open, so the outermost scan stops for a pause and then starts again. */
        @Override
        public <V extends MessageLite> void scan(
                Table<V> table, Key from, Key to, Order order, BiPredicate<Key, V> visitor) {
            if (scanning) {
                seen.scan(table, from, to, order, visitor);
                return;
            }
            boolean ascending = order == Order.ASCENDING;
            Deque<Key> bounds = new ArrayDeque<>(List.of(ascending ? from : to));
            while (!bounds.isEmpty()) {
                Key bound = bounds.remove();
                if (isPauseDue()) {
                    pause();
                }
                scanning = true;
                try {
                    seen.scan(
                            table,
                            ascending ? bound : from,
                            ascending ? to : bound,
                            order,
                            (key, row) -> visitor.test(key, row)
                                    && !(isPauseDue() && bounds.add(ascending ? key.next() : key)));
                } finally {
                    scanning = false;
                }
            }
        }

        private boolean isPauseDue() {
            return space != null && budget.usedBytes() >= nextPauseAt && lock.hasQueuedThreads();
        }

        private void pause() {
            nextPauseAt = budget.usedBytes() + PAUSE_EVERY_BYTES;
            paused.add(this);
            lock.readLock().unlock();
            lock.readLock().lock();
            if (closed || preservedBytes > MAX_PRESERVED_BYTES) {
                throw new Overtaken();
            }
        }

        private void preserveFrom(Overlay changes) {
            for (Key key : changes.keysBelow(requireNonNull(space))) {
                if (preservedBytes <= MAX_PRESERVED_BYTES && !key.startsWith(ignored)) {
                    preservedBytes += seen.preserve(key);
                }
            }
        }
    }
}
