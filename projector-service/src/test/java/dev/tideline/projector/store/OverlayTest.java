package dev.tideline.projector.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int32Value;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class OverlayTest {
    private static final List<Table<Int32Value>> TABLES = List.of(
            Table.cached('\1', Int32Value.getDefaultInstance()), Table.uncached('\2', Int32Value.getDefaultInstance()));

    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void actsAsAMapWithUndo(@ForAll Random random) {
        Table<Int32Value> table = TABLES.get(random.nextInt(2));
        CachedStore store = SortedBytes.cached();
        Overlay overlay = new Overlay(store);
        NavigableMap<Key, Int32Value> written = new TreeMap<>();
        NavigableMap<Key, Int32Value> kept = new TreeMap<>();
        NavigableMap<Key, Int32Value> current = new TreeMap<>();
        for (int step = 0; step < 150; step++) {
            Slot<Int32Value> slot = anySlot(Snapshot.uncharged(overlay), table, random);
            switch (random.nextInt(12)) {
                case 0 -> {
                    overlay.undo();
                    current = new TreeMap<>(kept);
                }
                case 1, 2 -> {
                    overlay.keep();
                    kept = new TreeMap<>(current);
                }
                case 3 -> {
                    overlay.writeThrough();
                    overlay = new Overlay(store);
                    kept = new TreeMap<>(current);
                    written = kept;
                }
                case 4, 5, 6 -> {
                    overlay.delete(slot);
                    current.remove(slot.key());
                }
                default -> {
                    overlay.put(slot, Int32Value.of(step));
                    current.put(slot.key(), Int32Value.of(step));
                }
            }
            assertReadsAs(current, Snapshot.uncharged(overlay), table, random);
            assertReadsAs(written, Snapshot.uncharged(store), table, random);
        }
    }

    @Example
    void droppingGarbageChangesNoLaterCharge() {
        assertThat(Stream.of(false, true).map(dropped -> {
                    Overlay overlay = new Overlay(SortedBytes.cached());
                    Slot<Int32Value> slot = Snapshot.uncharged(overlay).in(TABLES.get(0));
                    for (int time = 0; time < 2; time++) {
                        if (dropped) {
                            overlay.dropGarbage(slot.key());
                        }
                        overlay.delete(slot);
                    }
                    return slot.snapshot().budget().usedBytes();
                }))
                .containsOnly(Budget.WRITE + 1L + Budget.READ);
    }

    private static void assertReadsAs(
            NavigableMap<Key, Int32Value> expected, Snapshot snapshot, Table<Int32Value> table, Random random) {
        Slot<Int32Value> slot = anySlot(snapshot, table, random);
        assertThat(slot.find()).isEqualTo(expected.get(slot.key()));

        int most = 1 + random.nextInt(12);
        List<Map.Entry<Key, Int32Value>> visited = new ArrayList<>();
        snapshot.in(table).scan(slot.key(), (key, row) -> visited.add(Map.entry(key, row)) && visited.size() < most);
        assertThat(visited)
                .isEqualTo(expected.tailMap(slot.key()).entrySet().stream()
                        .limit(most)
                        .toList());

        visited.clear();
        snapshot.scanWeighed(
                table,
                snapshot.in(table).key(),
                slot.key(),
                Order.DESCENDING,
                row -> 0,
                (key, row) -> visited.add(Map.entry(key, row)) && visited.size() < most);
        assertThat(visited)
                .isEqualTo(expected.headMap(slot.key(), false).descendingMap().entrySet().stream()
                        .limit(most)
                        .toList());
    }

    /** Around 255, where a key's last byte is the highest. */
    private static Slot<Int32Value> anySlot(Snapshot snapshot, Table<Int32Value> table, Random random) {
        return snapshot.in(table).at(248 + random.nextInt(16));
    }
}
