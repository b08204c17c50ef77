package dev.tideline.projector.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Int32Value;
import dev.tideline.storage.Key;
import dev.tideline.storage.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class CanaryTest {
    private static final Table<Int32Value> NUMBERS = Table.uncached('\4', Int32Value.getDefaultInstance());
    private static final Key SPACE = Key.ROOT.tag('/');

    private record Logged(Key key, ByteString value) {}

    /** A store reads the changelog up to any record, and the rest after the tombstones up to any write have gone. */
    @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
    void aStoreThatShowsNothingHasEveryDeletion(@ForAll Random random) {
        List<Logged> changelog = new ArrayList<>();
        List<Integer> writeEnds = new ArrayList<>(List.of(0));
        TreeMap<Key, byte[]> truth = new TreeMap<>();
        write(truth, changelog, writeEnds, random);
        int read = random.nextInt(changelog.size() + 1);
        int compacted = writeEnds.get(random.nextInt(writeEnds.size()));

        TreeMap<Key, byte[]> restored = new TreeMap<>();
        SortedBytes standby = new SortedBytes(restored);
        for (int offset = 0; offset < changelog.size(); offset++) {
            Logged record = changelog.get(offset);
            boolean gone = offset >= read
                    && offset < compacted
                    && (record.value() == null
                            || changelog.subList(offset + 1, compacted).stream()
                                    .anyMatch(later -> later.key().equals(record.key())));
            if (!gone) {
                standby.write(
                        record.key(),
                        record.value() == null ? null : record.value().toByteArray());
            }
        }

        assertThat(Canary.showsMissedDeletions(
                        (prefix, visitor) -> standby.scan(prefix, prefix.end(), Order.ASCENDING, visitor)))
                .isEqualTo(!restored.keySet().equals(truth.keySet()));
    }

    private static void write(
            NavigableMap<Key, byte[]> rows, List<Logged> changelog, List<Integer> writeEnds, Random random) {
        SortedBytes bytes = new SortedBytes(rows);
        CachedStore store = new CachedStore(
                new ByteStore() {
                    @Override
                    public byte[] get(Key key) {
                        return bytes.get(key);
                    }

                    @Override
                    public void scan(Key from, Key to, Order order, BiPredicate<Key, byte[]> visitor) {
                        bytes.scan(from, to, order, visitor);
                    }

                    @Override
                    public void write(Key key, byte[] value) {
                        bytes.write(key, value);
                        changelog.add(new Logged(key, value == null ? null : ByteString.copyFrom(value)));
                    }
                },
                0);
        for (int write = 0; write < 8; write++) {
            Overlay changes = new Overlay(store);
            for (int change = 0; change < 3; change++) {
                Slot<Int32Value> slot =
                        Snapshot.uncharged(changes).in(SPACE, NUMBERS).at(random.nextInt(5));
                if (random.nextInt(4) == 0) {
                    changes.delete(slot);
                } else {
                    changes.put(slot, Int32Value.of(write));
                }
            }
            new Canary(bytes).tend(changes);
            changes.writeThrough();
            writeEnds.add(changelog.size());
        }
    }
}
