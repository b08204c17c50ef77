package dev.tideline.projector.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import dev.tideline.storage.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedStoreTest {
    private static final Table<BytesValue> ROWS = Table.uncached('\3', BytesValue.getDefaultInstance());
    private static final Key SPACE = Key.ROOT.tag('s');
    private static final int ROW_BYTES = 100 * 1024;

    private final SharedStore store = new SharedStore(SortedBytes.cached());

    @Test
    void aLongReadLetsAWriteThroughAndStillSeesTheStateThatItBeganOn() {
        write(1, IntStream.range(0, 100).map(row -> 2 * row));

        List<String> seen = readDuring(() -> {
            write(2, IntStream.range(100, 150));
            Overlay overlay = store.newOverlay();
            overlay.delete(Snapshot.uncharged(overlay).in(SPACE, ROWS).at(198));
            store.write(overlay);
        });

        assertThat(seen)
                .isEqualTo(
                        IntStream.range(0, 100).mapToObj(row -> 2 * row + "=1").toList());
    }

    @Test
    void aReadGivesUpOnceItWouldHaveToKeepTooMuch() {
        write(1, IntStream.range(0, 200));

        assertThat(readDuring(() -> write(2, IntStream.range(0, 200)))).isNull();
    }

    @Test
    void aReadIsRefusedAtItsLimit() {
        write(1, IntStream.range(0, 20));

        assertThatThrownBy(() -> store.read(new Budget(1, 1024 * 1024), reading -> {
                    reading.snapshot().in(SPACE, ROWS).forEach(row -> {});
                    return true;
                }))
                .hasMessageContaining("limit of 1 MiB");
    }

    /** The read goes past each row only once the writer has ended or waits, and must outlast it. */
    private List<String> readDuring(Runnable writes) {
        Thread writer = new Thread(writes);
        return store.read(Budget.slice(Long.MAX_VALUE), reading -> {
            reading.narrowTo(SPACE, SPACE.tag('?'));
            writer.start();
            List<String> seen = new ArrayList<>();
            reading.snapshot().in(SPACE, ROWS).scan(Key.ROOT, (key, row) -> {
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(1))
                        .until(() -> writer.getState() == Thread.State.WAITING || !writer.isAlive());
                return seen.add(key.lastNumber() + "=" + row.getValue().byteAt(0));
            });
            assertThat(writer.isAlive()).isFalse();
            return seen;
        });
    }

    private void write(int version, IntStream rows) {
        byte[] value = new byte[ROW_BYTES];
        value[0] = (byte) version;
        Overlay overlay = store.newOverlay();
        rows.forEach(row -> overlay.put(
                Snapshot.uncharged(overlay).in(SPACE, ROWS).at(row), BytesValue.of(ByteString.copyFrom(value))));
        store.write(overlay);
    }
}
