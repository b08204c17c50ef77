package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.gateway.store.Scan;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.internal.View;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.v1.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** The gateway's real log, views and scans, fed straight from a projector. */
final class LocalGateway implements AutoCloseable {
    private final Path directory;
    private final EventStore store;
    private final MemoryProjector projector;
    private PartitionLog partition;

    LocalGateway(MemoryProjector projector) throws IOException {
        this.projector = projector;
        directory = Files.createTempDirectory("tideline-model");
        store = new EventStore(directory, 1024 * 1024);
        restart();
    }

    /** Streams that were open must be opened again. */
    void restart() {
        partition = new PartitionLog(
                store, "topic", 0, Capacity.of(Capacity.heapBytes()).calls());
    }

    /** Those that can be previewed are, and then all come from the topic. */
    void take(List<SavedEvent> events) {
        partition.startServing();
        var unused = partition.extend(events.stream()
                .map(event -> EncodedEnvelope.of(event.withoutBulk().toByteArray()))
                .toList());
        partition.append(
                events.stream()
                        .map(event -> EncodedEnvelope.of(event.encoded()))
                        .toList(),
                partition.nextOffset() + events.size() + 1);
    }

    /** Readers must not be able to tell how far this has come. */
    void eraseOneBlock() {
        partition.eraseOneBlock();
    }

    Selection stream(Caller caller, TypePatterns changes) {
        return new Selection(view(caller), changes, true, "", "");
    }

    Selection feed(Caller caller) {
        return new Selection(view(caller), TypePatterns.ALL, false, "", "");
    }

    TenantLog log() {
        return partition.tenant(Calls.TENANT);
    }

    List<Event> eventsAfter(long seq, Selection selection) {
        List<Event> events = new ArrayList<>();
        long reached = Scan.walk(
                log().blocks(),
                selection,
                seq + 1,
                log().head(),
                1,
                (block, slot) -> events.add(
                        Wire.decode(Event.parser(), block.bytes(), block.eventOffset(slot), block.eventLength(slot))));
        assertThat(reached).isEqualTo(log().head());
        return events;
    }

    @Override
    public void close() throws IOException {
        store.close();
        FileSystemUtils.deleteRecursively(directory);
    }

    private ReaderView view(Caller caller) {
        return new ReaderView(caller, projector.read(View.parser(), Calls.query(caller, "View", "")));
    }
}
