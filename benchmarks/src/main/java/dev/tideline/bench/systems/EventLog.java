package dev.tideline.bench.systems;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.Reader;
import java.util.List;
import java.util.function.LongConsumer;

/** A new log, whose events get consecutive seqs. A peer has one protocol, and ignores the encoding. */
public interface EventLog extends AutoCloseable {
    int PAGE_EVENTS = 200;

    /** Reads one page at a time. */
    interface Pager {
        void read(long afterSeq, Reader reader, LongConsumer answered);
    }

    /** The seq before that of the first event written. */
    long startSeq();

    Processes server();

    /** Lanes that each write so many events a call, all or none. */
    List<Lane> writers(Loop loop, Encoding encoding, int lanes, int eventsPerCall);

    /** Opens a connection of its own for the subscriber with this number. */
    void subscribe(Loop loop, Encoding encoding, int subscriber, long afterSeq, Reader reader);

    Pager pager(Loop loop);

    @Override
    void close();
}
