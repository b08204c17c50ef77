package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.internal.OperationBatch;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.projector.fixture.MemoryStore;
import dev.tideline.v1.Envelope;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A build may have to run again what another process has answered, so recorded batches must give the recorded bytes.
 * If this fails, either a decision is not deterministic, or the rules have changed. For the second, raise {@link Engine#RULES}
 * and run it once with {@code -Drules.record=true}, which writes the new version's file.
 */
class RulesTest {
    private static final Path RECORDING = Path.of("src/test/resources/rules-" + Engine.RULES + ".gz");
    private static final int HISTORIES = 8;
    private static final int BATCHES = 45;
    private static final long HOUR_MS = Duration.ofHours(1).toMillis();

    private record Recorded(long commitMs, List<Operation> operations, int digest) {}

    @BeforeAll
    static void recordIfAsked() throws IOException {
        if (Boolean.getBoolean("rules.record")) {
            try (DataOutputStream out = new DataOutputStream(
                    new GZIPOutputStream(Files.newOutputStream(RECORDING, StandardOpenOption.CREATE_NEW)))) {
                for (int history = 0; history < HISTORIES; history++) {
                    write(history, out);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherJvmGivesTheSameBytesWhateverItsSettingsAndSweeps(boolean disturbed) throws IOException {
        Random random = new Random(1);
        Set<RequestCase> kinds = EnumSet.of(RequestCase.REQUEST_NOT_SET);
        try (DataInputStream in = new DataInputStream(new GZIPInputStream(Files.newInputStream(RECORDING)))) {
            for (int history = 0; history < HISTORIES; history++) {
                MemoryProjector projector = projectorFor(history);
                for (int left = in.readInt(); left > 0; left--) {
                    Recorded batch = new Recorded(
                            in.readLong(), OperationBatch.parseDelimitedFrom(in).getOperationsList(), in.readInt());
                    if (disturbed && random.nextInt(5) == 0) {
                        projector.keepEvents = 1 + random.nextInt(300);
                        projector.cacheBytes = random.nextInt(100_000);
                        projector.restart();
                        projector.nowMs += random.nextLong(-1000, 1000) * HOUR_MS;
                        projector.sweepAll();
                    }
                    projector.nowMs = batch.commitMs();
                    assertThat(digest(projector.run(batch.operations())))
                            .as("history %d, at %s", history, batch.operations())
                            .isEqualTo(batch.digest());
                    batch.operations().forEach(operation -> kinds.add(operation.getRequestCase()));
                }
            }
        }
        assertThat(kinds)
                .as("a new operation is a new version of the rules")
                .containsExactlyInAnyOrder(RequestCase.values());
    }

    /** Small slices make each change to the charges show, as work then stops elsewhere. */
    private static MemoryProjector projectorFor(int history) {
        MemoryProjector projector = new MemoryProjector(new MemoryStore());
        projector.sliceBytes = history % 2 == 0 ? Engine.SLICE_BYTES : 1 + 4000L * (history / 2);
        projector.restart();
        return projector;
    }

    private static void write(int history, DataOutputStream out) throws IOException {
        List<Recorded> batches = draw(history);
        MemoryProjector projector = projectorFor(history);
        out.writeInt(batches.size());
        for (Recorded batch : batches) {
            projector.nowMs = batch.commitMs();
            out.writeLong(batch.commitMs());
            OperationBatch.newBuilder()
                    .addAllOperations(batch.operations())
                    .build()
                    .writeDelimitedTo(out);
            out.writeInt(digest(projector.run(batch.operations())));
        }
    }

    private static List<Recorded> draw(int history) {
        Random random = new Random(history);
        RandomOperations operations = new RandomOperations(random, history % 4 == 1, false);
        MemoryProjector projector = projectorFor(history);
        Model model = new Model();
        List<Recorded> batches = new ArrayList<>();
        projector.onBatch = batch -> batches.add(new Recorded(projector.nowMs, batch, 0));
        for (int round = 0; round < BATCHES; round++) {
            projector.nowMs += random.nextInt(1500);
            for (Operation operation : operations.nextBatch(model)) {
                Engine.Outcome outcome = projector.finish(operation, () -> {});
                model.judge(
                        operation,
                        outcome.replies().get(0),
                        outcome.events().stream()
                                .map(event -> Wire.decode(Envelope.parser(), event.encoded()))
                                .toList(),
                        projector.nowMs);
            }
        }
        // The model needs a steady clock, so the steps are added afterwards.
        long stepMs = 0;
        for (int index = 0; index < batches.size(); index++) {
            stepMs += random.nextInt(60) == 0 ? random.nextInt(-60, 60) * HOUR_MS : 0;
            batches.set(
                    index,
                    new Recorded(
                            batches.get(index).commitMs() + stepMs,
                            batches.get(index).operations(),
                            0));
        }
        return batches;
    }

    private static int digest(Engine.Outcome outcome) {
        CRC32 sum = new CRC32();
        outcome.replies().forEach(reply -> sum.update(reply.toByteArray()));
        outcome.events().forEach(event -> sum.update(event.encoded()));
        return (int) sum.getValue();
    }
}
