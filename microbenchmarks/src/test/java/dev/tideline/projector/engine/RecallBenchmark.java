package dev.tideline.projector.engine;

import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.projector.fixture.MemoryStore;
import dev.tideline.transport.capacity.Workers;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The view behind one feed page, for a member with 100 channels. An event loop may recall it, but must hand the question to a worker. */
@State(Scope.Thread)
public class RecallBenchmark {
    private final Query view = Calls.query(Calls.client("al"), "View", "");
    private final Engine engine = new Engine(community(), 1, 200, 64 << 20, Engine.SLICE_BYTES);
    private final Workers workers = new Workers();

    @Benchmark
    public Answer fast() {
        Answer known = engine.recall(view);
        return known == null ? engine.ask(view) : known;
    }

    @Benchmark
    public Answer plain() {
        return workers.run(Calls.TENANT, () -> engine.ask(view)).block();
    }

    @TearDown
    public void stop() {
        workers.close();
    }

    private static MemoryStore community() {
        MemoryProjector projector = MemoryProjector.withMembers("al");
        for (int channel = 0; channel < 100; channel++) {
            projector.newChannel("");
        }
        return projector.store;
    }
}
