package dev.tideline.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Parser;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.OperationBatch;
import dev.tideline.internal.Query;
import dev.tideline.internal.Reply;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.runtime.wire.Wire;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.OperationResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The real engine over bytes in memory, with a clock that only the test moves. It plays ingest's part too. */
final class MemoryProjector {
    /** Small, so that runs both fill and trim the tail. */
    private static final int KEEP_EVENTS = 200;

    private static final long CACHE_BYTES = 1024 * 1024;

    final MemoryStore store;
    long nowMs = Instant.parse("2027-01-01T12:00:00Z").toEpochMilli();
    long sliceBytes = Engine.SLICE_BYTES;
    private Engine engine;
    private long batches;

    MemoryProjector(MemoryStore store) {
        this.store = store;
        restart();
    }

    /** With the tenant and these plain members. */
    static MemoryProjector withMembers(String... ids) {
        MemoryProjector projector = new MemoryProjector(new MemoryStore());
        projector.staff("CreateTenant", "");
        for (String id : ids) {
            projector.staff("AddMember", "id: %s", id);
        }
        return projector;
    }

    MemoryProjector fork() {
        MemoryProjector fork = new MemoryProjector(store.copy());
        fork.nowMs = nowMs;
        fork.batches = batches;
        fork.sliceBytes = sliceBytes;
        fork.restart();
        return fork;
    }

    void restart() {
        engine = new Engine(store, 1, KEEP_EVENTS, CACHE_BYTES, sliceBytes);
    }

    Engine.Outcome run(List<Operation> operations) {
        Engine.Outcome outcome = engine.run(
                OperationBatch.newBuilder()
                        .setEntropy(batches++)
                        .addAllOperations(operations)
                        .build(),
                nowMs);
        engine.committed();
        return outcome;
    }

    /** Runs an operation to its end, and gives its last reply and all its events. */
    Engine.Outcome finish(Operation operation, Runnable betweenSlices) {
        List<SavedEvent> events = new ArrayList<>();
        for (Operation next = operation; ; betweenSlices.run()) {
            Engine.Outcome outcome = run(List.of(next));
            events.addAll(outcome.events());
            next = Calls.followUp(next, outcome.replies().get(0));
            if (next == null) {
                return new Engine.Outcome(outcome.replies(), events, outcome.jobsPending());
            }
        }
    }

    OperationResponse call(Operation operation) {
        Reply reply = finish(operation, () -> {}).replies().get(0);
        if (reply.hasFailure()) {
            throw Refusal.of(reply.getFailure());
        }
        return reply.getResponse();
    }

    Answer ask(Query query) {
        return engine.ask(query);
    }

    OperationResponse as(String memberId, String method, String fields, Object... values) {
        return call(Calls.operation(Calls.client(memberId), method, fields, values));
    }

    OperationResponse staff(String method, String fields, Object... values) {
        return call(Calls.operation(Calls.STAFF, method, fields, values));
    }

    String newChannel(String fields, Object... values) {
        return staff("CreateChannel", "name: 'talk' " + fields, values)
                .getChannel()
                .getId();
    }

    <T> T read(Parser<T> parser, Query query) {
        Answer answer = engine.ask(query);
        assertThat(answer.hasMovedTo()).as("the read is told to wait").isFalse();
        if (answer.hasFailure()) {
            throw Refusal.of(answer.getFailure());
        }
        return Wire.decode(parser, answer.getResult());
    }

    GetStateResponse state(Caller caller) {
        return read(
                GetStateResponse.parser(),
                Query.newBuilder()
                        .setCaller(caller)
                        .setGetState(GetStateRequest.getDefaultInstance())
                        .build());
    }

    long head() {
        return engine.ask(Calls.query(Calls.STAFF, "GetServerInfo", "")).getSeq();
    }

    void sweep() {
        engine.sweep(nowMs, sliceBytes);
    }

    void sweepAll() {
        while (engine.sweep(nowMs, sliceBytes)) {}
    }
}
