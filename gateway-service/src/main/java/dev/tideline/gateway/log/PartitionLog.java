package dev.tideline.gateway.log;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.rows.LogRow;
import dev.tideline.gateway.rows.PositionRow;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.EntryMaker;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.gateway.store.StoreBatch;
import dev.tideline.kafka.Topics;
import dev.tideline.storage.Key;
import dev.tideline.transport.capacity.SharedBudget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** The local copy of one partition. Its methods that write are synchronized; readers take no lock here. */
public final class PartitionLog {
    /** A cache in any other format is rebuilt from Kafka. */
    private static final int FORMAT_VERSION = 4;
    /** The offset of a cache that holds nothing. */
    static final long FROM_THE_START = -1;

    private final EventStore store;
    private final String topicId;
    private final TopicPartition partition;
    private final Key root;
    private final Map<String, TenantLog> tenants = new ConcurrentHashMap<>();
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
    private final SharedBudget calls;

    /** The tenants that have blocks to rewrite, in the order of their turns. */
    private final Set<String> erasing = new LinkedHashSet<>();

    private volatile long nextOffset;
    private volatile boolean serving;

    private record Waiter(BooleanSupplier condition, MonoSink<Void> sink) {}

    /** The cache holds a history that the topic does not. */
    static final class Forked extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public PartitionLog(EventStore store, String topicId, int number, SharedBudget calls) {
        this.calls = calls;
        this.store = store;
        this.topicId = topicId;
        partition = new TopicPartition(Topics.EVENTS, number);
        root = Key.ROOT.plus(number);
        reload();
    }

    public TopicPartition partition() {
        return partition;
    }

    public long nextOffset() {
        return nextOffset;
    }

    /** False until the log has reached the end that the topic had when it began reading. */
    public boolean isServing() {
        return serving;
    }

    public @Nullable TenantLog tenant(String id) {
        return tenants.get(id);
    }

    public boolean holds(String tenant, String epoch, long seq) {
        TenantLog log = tenants.get(tenant);
        return log != null && log.holds(epoch, seq);
    }

    /** Completes once the condition holds. It is tested again after each change to this log. */
    public Mono<Void> until(BooleanSupplier condition) {
        return Mono.create(sink -> {
            Waiter waiter = new Waiter(condition, sink);
            waiters.add(waiter);
            sink.onDispose(() -> waiters.remove(waiter));
            if (condition.getAsBoolean()) {
                sink.success();
            }
        });
    }

    /** Stores the records together with the offset after them, and then shows them. */
    public void append(List<EncodedEnvelope> events, long offsetAfter) {
        write(writes -> events.forEach(writes::take), offsetAfter);
        releaseWaiters();
    }

    /** Adds the previewed events that come next in their tenants' logs, and returns those that came too early. */
    public List<EncodedEnvelope> extend(List<EncodedEnvelope> events) {
        List<EncodedEnvelope> early = new ArrayList<>();
        synchronized (this) {
            if (!serving) {
                return events;
            }
            write(
                    writes -> events.stream()
                            .filter(event -> !writes.extend(event))
                            .forEach(early::add),
                    nextOffset);
        }
        releaseWaiters();
        return early;
    }

    /**
     * Adds events from the projector's tail, which was read at {@code snapshotSeq}. False if an erasure has passed since,
     * because they may hold what it erased.
     */
    public boolean backfill(String tenant, String epoch, long snapshotSeq, List<EncodedEnvelope> events) {
        synchronized (this) {
            TenantLog known = tenants.get(tenant);
            if (known != null && known.epoch().equals(epoch) && known.row().getLastErasureSeq() > snapshotSeq) {
                return false;
            }
            // The tenant may have been deleted and made again since the tail was read.
            if (known != null
                    && !Epochs.sameLineage(known.epoch(), epoch)
                    && known.atMs(known.head()) > events.get(0).atMs()) {
                return false;
            }
            write(writes -> writes.open(tenant, epoch).backfill(epoch, snapshotSeq, events), nextOffset);
        }
        releaseWaiters();
        return true;
    }

    /** Rewrites a block for the erasures of the tenant whose turn it is. False when there is none to rewrite. */
    public synchronized boolean eraseOneBlock() {
        if (erasing.isEmpty()) {
            return false;
        }
        String tenant = erasing.iterator().next();
        TenantLog log = requireNonNull(tenants.get(tenant));
        if (!log.row().getDeleted()) {
            log.blocks().eraseOneBlock();
        }
        erasing.remove(tenant);
        noteErasures(log);
        return true;
    }

    Collection<TenantLog> tenants() {
        return tenants.values();
    }

    void trim(TenantLog log, long firstKept) {
        synchronized (this) {
            if (!log.equals(tenants.get(log.row().getTenant())) || log.row().getDeleted()) {
                return;
            }
            store.write(batch -> log.gaps.cutBefore(batch, firstKept));
            log.publish(log.row(), List.of());
        }
        log.blocks().dropBefore(Block.numberOf(firstKept));
    }

    public void startServing() {
        serving = true;
    }

    void stopServing(Refusal reason) {
        serving = false;
        tenants.values().forEach(log -> log.close(caller -> reason));
    }

    synchronized void wipe() {
        stopServing(rebuilding());
        store.write(batch -> batch.clear(root));
        reload();
    }

    /** Forgets what is in memory, and reads the stored state. */
    synchronized void reload() {
        stopServing(rebuilding());
        tenants.clear();
        erasing.clear();
        byte[] stored = store.get(root.tag('p'));
        PositionRow position = stored == null ? null : Wire.decode(PositionRow.parser(), stored);
        if (position != null && !position.equals(positionAt(position.getNextOffset()))) {
            wipe();
            return;
        }
        nextOffset = position == null ? FROM_THE_START : position.getNextOffset();
        store.scan(root.tag('t'), (key, value) -> {
            LogRow row = Wire.decode(LogRow.parser(), value);
            return tenants.put(row.getTenant(), new TenantLog(store, root, row, calls)) == null;
        });
        tenants.values().forEach(this::noteErasures);
    }

    private synchronized void write(Consumer<Writes> changes, long offsetAfter) {
        Map<String, TenantWrite> byTenant = new HashMap<>();
        try {
            store.write(batch -> {
                changes.accept(new Writes(batch, byTenant));
                byTenant.values().forEach(write -> write.store(root.tag('t')));
                batch.put(root.tag('p'), positionAt(offsetAfter).toByteArray());
            });
        } catch (RuntimeException e) {
            reload();
            throw e;
        }
        byTenant.forEach((tenant, write) -> {
            write.publish();
            tenants.put(tenant, write.log());
            noteErasures(write.log());
        });
        nextOffset = offsetAfter;
    }

    private void noteErasures(TenantLog log) {
        if (log.blocks().hasErasuresPending() && !log.row().getDeleted()) {
            erasing.add(log.row().getTenant());
        }
    }

    private void releaseWaiters() {
        for (Waiter waiter : waiters) {
            if (waiter.condition().getAsBoolean()) {
                waiter.sink().success();
            }
        }
    }

    private PositionRow positionAt(long offset) {
        return PositionRow.newBuilder()
                .setFormatVersion(FORMAT_VERSION)
                .setTopicId(topicId)
                .setNextOffset(offset)
                .build();
    }

    private static Refusal rebuilding() {
        return Code.UNAVAILABLE.because("the gateway is rebuilding its cache: retry");
    }

    /** Sorts one batch's events by tenant. */
    private final class Writes {
        private final StoreBatch batch;
        private final Map<String, TenantWrite> byTenant;
        private final EntryMaker maker = new EntryMaker();
        private @Nullable TenantWrite latest;

        Writes(StoreBatch batch, Map<String, TenantWrite> byTenant) {
            this.batch = batch;
            this.byTenant = byTenant;
        }

        void take(EncodedEnvelope event) {
            boolean redaction = event.isRedacted();
            TenantLog current = redaction ? current(event.tenant()) : null;
            if (current != null && !Epochs.sameLineage(current.epoch(), event.epoch())) {
                // It belongs to a deleted tenant of the same name.
                return;
            }
            TenantWrite write = latest != null && latest.isAt(event) ? latest : open(event.tenant(), event.epoch());
            latest = write;
            if (redaction) {
                write.insert(event);
            } else if (write.isForkedBy(event)) {
                throw new Forked();
            } else {
                write.append(event);
            }
        }

        /** False if the log has not come as far as the event, or is in another epoch. */
        boolean extend(EncodedEnvelope event) {
            if (latest == null || !latest.isAt(event)) {
                TenantLog current = current(event.tenant());
                if (current == null || !current.epoch().equals(event.epoch())) {
                    return false;
                }
                latest = open(event.tenant(), event.epoch());
            }
            return latest.extend(event);
        }

        TenantWrite open(String tenant, String epoch) {
            TenantLog current = current(tenant);
            if (current != null && Epochs.sameLineage(current.epoch(), epoch)) {
                return byTenant.computeIfAbsent(tenant, absent -> new TenantWrite(current, batch, maker));
            }
            if (current != null) {
                current.close(caller -> TokenRules.tenantDeleted(tenant));
                batch.clear(current.blocks().space());
            }
            TenantWrite write = new TenantWrite(
                    new TenantLog(
                            store,
                            root,
                            LogRow.newBuilder()
                                    .setTenant(tenant)
                                    .setEpoch(epoch)
                                    .build(),
                            calls),
                    batch,
                    maker);
            byTenant.put(tenant, write);
            return write;
        }

        private @Nullable TenantLog current(String tenant) {
            TenantWrite write = byTenant.get(tenant);
            return write == null ? tenants.get(tenant) : write.log();
        }
    }
}
