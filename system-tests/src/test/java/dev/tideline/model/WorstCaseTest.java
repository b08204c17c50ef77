package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.PublishRequest;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDBException;

/** No call needs more than a small heap, or more work at once than other tenants can wait for. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WorstCaseTest {
    private MeteredPlatform platform;
    private Map<String, Runnable> rows;

    @BeforeAll
    void open(@TempDir Path directory) throws RocksDBException {
        platform = new MeteredPlatform(directory);
        rows = new WorstCases(platform).rows();
    }

    @AfterAll
    void close() {
        platform.close();
    }

    @Test
    void theHeapIsSmallerThanWhatTheRowsStore() {
        assertThat(Capacity.heapBytes())
                .as("run it by Maven, or with -Xmx192m")
                .isLessThanOrEqualTo(192L * 1024 * 1024);
    }

    @Test
    void everyMethodHasARow() {
        assertThat(rows.keySet())
                .containsAll(Stream.of(PublishRequest.getDescriptor(), GetStateRequest.getDescriptor())
                        .flatMap(request -> request.getFile().getServices().get(0).getMethods().stream())
                        .map(MethodDescriptor::getName)
                        .toList());
    }

    @Tag("heavy")
    @TestFactory
    Stream<DynamicTest> eachCallAtItsWorstAndAllThatItLeavesToDo() {
        return rows.entrySet().stream()
                .map(row -> DynamicTest.dynamicTest(row.getKey(), () -> {
                    row.getValue().run();
                    platform.finishBackgroundWork();
                }));
    }
}
