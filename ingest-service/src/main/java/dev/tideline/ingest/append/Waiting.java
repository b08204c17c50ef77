package dev.tideline.ingest.append;

import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import reactor.core.publisher.MonoSink;

/** An operation and the caller who waits for its reply. */
record Waiting(Operation operation, MonoSink<Reply> caller) {
    /** What a waiting request holds beside its own bytes. */
    private static final int OVERHEAD_BYTES = 256;

    String tenant() {
        return operation.getCaller().getTenant();
    }

    int weight() {
        return operation.getSerializedSize() + OVERHEAD_BYTES;
    }
}
