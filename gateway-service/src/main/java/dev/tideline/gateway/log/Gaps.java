package dev.tideline.gateway.log;

import com.google.protobuf.Int64Value;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.gateway.store.StoreBatch;
import dev.tideline.storage.Key;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The seqs below a tenant's head that the gateway lacks. Retention cuts the oldest, and compaction moves redacted ones later. */
final class Gaps {
    private final Key rows;
    private final NavigableMap<Long, Long> firstByLast = new TreeMap<>();

    Gaps(Key space) {
        rows = space.tag('h');
    }

    void load(EventStore store) {
        store.scan(
                rows,
                (key, first) -> firstByLast.put(
                                key.lastNumber(),
                                Wire.decode(Int64Value.parser(), first).getValue())
                        == null);
    }

    /** The start of the unbroken run of seqs that ends at the head. */
    long floor() {
        return firstByLast.isEmpty() ? 1 : firstByLast.lastKey() + 1;
    }

    void add(StoreBatch batch, long first, long last) {
        if (first <= last) {
            firstByLast.put(last, first);
            batch.put(rows.plus(last), Int64Value.of(first).toByteArray());
        }
    }

    /** False if the seq was not missing. */
    boolean fill(StoreBatch batch, long seq) {
        Map.Entry<Long, Long> gap = firstByLast.ceilingEntry(seq);
        if (gap == null || gap.getValue() > seq) {
            return false;
        }
        remove(batch, gap.getKey());
        add(batch, gap.getValue(), seq - 1);
        add(batch, seq + 1, gap.getKey());
        return true;
    }

    /** Makes one gap of every seq before this one, and of any gap that reaches back to them. */
    void cutBefore(StoreBatch batch, long seq) {
        Map.Entry<Long, Long> straddling = firstByLast.ceilingEntry(seq);
        long last = straddling != null && straddling.getValue() < seq ? straddling.getKey() : seq - 1;
        List.copyOf(firstByLast.headMap(last, true).keySet()).forEach(end -> remove(batch, end));
        add(batch, 1, last);
    }

    private void remove(StoreBatch batch, long last) {
        firstByLast.remove(last);
        batch.delete(rows.plus(last));
    }
}
