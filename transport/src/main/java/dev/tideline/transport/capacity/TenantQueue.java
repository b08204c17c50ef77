package dev.tideline.transport.capacity;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Each tenant's items keep their order, and tenants take turns. Not thread-safe. */
final class TenantQueue<T> {
    private final Map<String, Deque<T>> lanes = new LinkedHashMap<>();

    void add(String tenant, T item) {
        lanes.computeIfAbsent(tenant, absent -> new ArrayDeque<>()).add(item);
    }

    boolean isEmpty() {
        return lanes.isEmpty();
    }

    /** The next item of the first tenant that is eligible, which then goes to the back. */
    @Nullable
    T poll(Predicate<String> eligible) {
        for (Iterator<Map.Entry<String, Deque<T>>> next = lanes.entrySet().iterator(); next.hasNext(); ) {
            Map.Entry<String, Deque<T>> lane = next.next();
            if (eligible.test(lane.getKey())) {
                T item = lane.getValue().remove();
                next.remove();
                if (!lane.getValue().isEmpty()) {
                    lanes.put(lane.getKey(), lane.getValue());
                }
                return item;
            }
        }
        return null;
    }
}
