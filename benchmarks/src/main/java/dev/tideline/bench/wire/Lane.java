package dev.tideline.bench.wire;

import java.util.function.LongConsumer;

/** Carries one request at a time. */
public interface Lane {
    /** Sends the next request. A write is answered with the seq of its last event. */
    void call(LongConsumer answered);
}
