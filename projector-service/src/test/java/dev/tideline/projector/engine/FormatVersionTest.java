package dev.tideline.projector.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.internal.OperationBatch;
import dev.tideline.projector.rows.PartitionRow;
import dev.tideline.projector.store.SortedBytes;
import dev.tideline.runtime.disk.Key;
import java.io.IOException;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FormatVersionTest {
    private static final Key MARKER = Key.ROOT.tag('P');

    private final SortedBytes store = new SortedBytes(new TreeMap<>());

    @Test
    void theFirstBatchMovesAnOlderStoreToThePresentFormat() throws IOException {
        store.write(MARKER, marker(1).toByteArray());

        new Engine(store, 4, 100, 4096).run(OperationBatch.getDefaultInstance(), 0);

        assertThat(PartitionRow.parseFrom(store.get(MARKER))).isEqualTo(marker(2));
    }

    @Test
    void aNewerFormatOrAnotherPartitionCountIsRefused() {
        store.write(MARKER, marker(3).toByteArray());
        assertThatThrownBy(() -> new Engine(store, 4, 100, 4096)).hasMessageContaining("has format 3");

        store.write(MARKER, marker(2).toByteArray());
        assertThatThrownBy(() -> new Engine(store, 8, 100, 4096)).hasMessageContaining("and 4 partitions");
    }

    private static PartitionRow marker(int format) {
        return PartitionRow.newBuilder()
                .setFormatVersion(format)
                .setPartitionCount(4)
                .build();
    }
}
