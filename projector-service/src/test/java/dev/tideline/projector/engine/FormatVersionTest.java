package dev.tideline.projector.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.internal.Caller;
import dev.tideline.internal.OperationBatch;
import dev.tideline.projector.rows.CheckpointRow;
import dev.tideline.projector.rows.PartitionRow;
import dev.tideline.projector.store.SortedBytes;
import dev.tideline.storage.Key;
import java.io.IOException;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FormatVersionTest {
    private static final Key MARKER = Key.ROOT.tag('P');

    private final SortedBytes store = new SortedBytes(new TreeMap<>());

    @Test
    void theFirstWriteMovesAnOlderStoreToThePresentFormat() throws IOException {
        store.write(MARKER, marker(2).toByteArray());
        OperationBatch.Builder batch = OperationBatch.newBuilder();
        batch.addOperationsBuilder()
                .setCaller(Caller.newBuilder().setTenant("acme").setStaff(true))
                .getCreateTenantBuilder();

        Engine engine = open(4);
        engine.write(engine.decide(batch.build(), 0), CheckpointRow.getDefaultInstance());

        assertThat(PartitionRow.parseFrom(store.get(MARKER))).isEqualTo(marker(3));
    }

    @Test
    void aNewerFormatOrAnotherPartitionCountIsRefused() {
        store.write(MARKER, marker(4).toByteArray());
        assertThatThrownBy(() -> open(4)).hasMessageContaining("has format 4");

        store.write(MARKER, marker(3).toByteArray());
        assertThatThrownBy(() -> open(8)).hasMessageContaining("and 4 partitions");
    }

    private Engine open(int partitions) {
        return new Engine(store, partitions, 100, 4096, Engine.SLICE_BYTES);
    }

    private static PartitionRow marker(int format) {
        return PartitionRow.newBuilder()
                .setFormatVersion(format)
                .setPartitionCount(4)
                .build();
    }
}
