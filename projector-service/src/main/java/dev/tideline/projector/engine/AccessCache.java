package dev.tideline.projector.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tideline.projector.rows.HeadRow;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Values that hold until their tenant's access seq moves, which traffic does not do. */
final class AccessCache<K, V> {
    private static final int ENTRY_OVERHEAD_BYTES = 400;

    private final Cache<K, Kept<V>> cache;

    private record Kept<V>(String epoch, long accessSeq, V value) {}

    AccessCache(long bytes, ToIntFunction<V> size) {
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .weigher((K key, Kept<V> kept) -> ENTRY_OVERHEAD_BYTES + size.applyAsInt(kept.value()))
                .build();
    }

    @Nullable
    V find(K key, HeadRow head) {
        Kept<V> kept = cache.getIfPresent(key);
        return kept != null
                        && kept.accessSeq() == head.getAccessSeq()
                        && kept.epoch().equals(head.getEpoch())
                ? kept.value()
                : null;
    }

    V get(K key, HeadRow head, Supplier<V> read) {
        V value = find(key, head);
        if (value == null) {
            value = read.get();
            cache.put(key, new Kept<>(head.getEpoch(), head.getAccessSeq(), value));
        }
        return value;
    }
}
