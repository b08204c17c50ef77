package dev.tideline.bench.wire;

/** Hears what a subscription or a page delivers. */
public interface Reader {
    void event(long seq);

    /** The server has set the subscription up. */
    default void ready() {}
}
