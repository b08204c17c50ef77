package dev.tideline.transport.capacity;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * An amount that tenants share. One may hold four times what it leaves free, so alone it gets four fifths, and a tenant
 * that holds little always finds room.
 */
public final class SharedBudget {
    private static final int HELD_TO_FREE = 4;

    /** What lasts is refused sooner, so that a tenant with too many streams can still make calls. */
    private static final int LASTING_HELD_TO_FREE = 3;

    /** What grows after it was let in may pass the share, but leaves a tenth for the others. */
    private static final int OVERDRAWN_HELD_TO_FREE = 9;

    private static final int RETRY_AFTER_SECONDS = 1;

    private final String what;
    private final LongSupplier capacity;
    private final Map<String, Long> heldByTenant = new HashMap<>();
    private volatile long used;

    /** {@code what} names it in refusals. */
    public SharedBudget(String what, LongSupplier capacity) {
        this.what = what;
        this.capacity = capacity;
    }

    /** An empty one. */
    public Lease lease(String tenant) {
        return new Lease(tenant);
    }

    public long used() {
        return used;
    }

    public long capacity() {
        return capacity.getAsLong();
    }

    public void register(String name, MeterRegistry meters) {
        Gauge.builder("tideline.budget.used.ratio", () -> (double) used() / capacity())
                .description("The share of a budget that is in use")
                .tag("budget", name)
                .register(meters);
    }

    public boolean hasRoom(String tenant, long amount) {
        return fits(tenant, amount, HELD_TO_FREE);
    }

    public boolean hasRoomToLast(String tenant, long amount) {
        return fits(tenant, amount, LASTING_HELD_TO_FREE);
    }

    /** Refuses a stream or long poll of a tenant that is near its share. */
    public void checkRoomToLast(String tenant) {
        if (!hasRoomToLast(tenant, 0)) {
            throw usedUp();
        }
    }

    private boolean fits(String tenant, long amount, int heldToFree) {
        long room = heldToFree * (capacity() - used - amount);
        // No tenant holds more than all do, so the lock is needed only near the limit.
        if (used + amount <= room) {
            return true;
        }
        synchronized (this) {
            return heldByTenant.getOrDefault(tenant, 0L) + amount <= room;
        }
    }

    private Refusal usedUp() {
        return Refusal.overloaded("the tenant has used up its share of this server's " + what, RETRY_AFTER_SECONDS);
    }

    /** What one holder has taken. Once it is closed it takes nothing, so it may be closed while work is under way. */
    public final class Lease implements AutoCloseable {
        private final String tenant;
        private long held;
        private boolean closed;

        private Lease(String tenant) {
            this.tenant = tenant;
        }

        public String tenant() {
            return tenant;
        }

        /** Takes more, or refuses. */
        public void take(long amount) {
            synchronized (SharedBudget.this) {
                if (!hasRoom(tenant, amount)) {
                    throw held + amount > HELD_TO_FREE * (capacity() - held - amount) && held + amount > 1
                            ? Code.RESOURCE_EXHAUSTED.because(
                                    "this needs more than any tenant's share of this server's " + what)
                            : usedUp();
                }
                set(held + amount);
            }
        }

        /** Holds just this much, refusing if that is more than now and does not fit. */
        public void resize(long amount) {
            synchronized (SharedBudget.this) {
                if (amount > held) {
                    take(amount - held);
                } else {
                    set(amount);
                }
            }
        }

        /** Holds just this much, even past the share. For what is already in use. */
        public void set(long amount) {
            synchronized (SharedBudget.this) {
                long more = closed ? 0 : amount - held;
                if (more != 0) {
                    held += more;
                    used += more;
                    heldByTenant.merge(tenant, more, (before, added) -> before + added == 0 ? null : before + added);
                }
            }
        }

        /** As {@link #set}. False if that was growth, and the tenant is now so far past its share that it must shed. */
        public boolean grow(long amount) {
            synchronized (SharedBudget.this) {
                boolean grows = amount > held;
                set(amount);
                return !grows || fits(tenant, 0, OVERDRAWN_HELD_TO_FREE);
            }
        }

        @Override
        public void close() {
            synchronized (SharedBudget.this) {
                set(0);
                closed = true;
            }
        }
    }
}
