package dev.tideline.bench.systems;

/** A measured system. Tideline always fsyncs; a peer does so only where it is asked to. */
public interface Broker {
    /** A log for so many live subscribers. In Tideline, a channel with that many members. */
    EventLog channel(int subscribers);

    /** A log that acknowledges a write once it is on disk. */
    EventLog fsyncedLog();

    /** A log to fill and read back. */
    EventLog log();
}
