package dev.tideline.bench.workloads;

import dev.tideline.bench.wire.Reader;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/** A reader that fails at the first event that is missing, repeated or out of order. */
final class InOrder implements Reader {
    private final LongUnaryOperator successor;
    private final LongConsumer onEvent;
    private long last;
    private boolean ready;

    /** Expects every seq. */
    InOrder(long afterSeq, LongConsumer onEvent) {
        this(afterSeq, seq -> seq + 1, onEvent);
    }

    InOrder(long afterSeq, LongUnaryOperator successor, LongConsumer onEvent) {
        this.successor = successor;
        this.onEvent = onEvent;
        last = afterSeq;
    }

    static void check(String what, long expected, long found) {
        if (expected != found) {
            throw new IllegalStateException("expected " + what + " " + expected + ", but found " + found);
        }
    }

    @Override
    public void event(long seq) {
        check("seq", successor.applyAsLong(last), seq);
        last = seq;
        onEvent.accept(seq);
    }

    @Override
    public void ready() {
        ready = true;
    }

    boolean isReady() {
        return ready;
    }

    long last() {
        return last;
    }
}
