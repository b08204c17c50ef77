package dev.tideline.ingest.append;

import com.google.protobuf.ByteString;
import dev.tideline.internal.Caller;
import dev.tideline.internal.JobId;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import reactor.core.publisher.MonoSink;

/** An operation and the caller who waits for its reply. It waits encoded, as decoded it can be ten times its weight. */
record PendingOperation(String tenant, ByteString operation, int events, MonoSink<Reply> caller) {
    /** What a waiting request holds beside its own bytes. */
    private static final int OVERHEAD_BYTES = 256;

    /** However few bytes a published event has, it becomes a whole record. */
    private static final int EVENT_BYTES = 64;

    /** What is sent in place of an operation that has become a job. */
    PendingOperation awaiting(JobId job) {
        Operation await = Operation.newBuilder()
                .setCaller(Caller.newBuilder().setTenant(tenant))
                .setAwaitedJob(job)
                .build();
        return new PendingOperation(tenant, await.toByteString(), 0, caller);
    }

    int weight() {
        return operation.size() + OVERHEAD_BYTES + events * EVENT_BYTES;
    }
}
