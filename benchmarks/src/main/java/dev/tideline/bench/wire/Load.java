package dev.tideline.bench.wire;

import java.util.List;
import java.util.function.LongConsumer;

/** A closed loop: each lane sends again as soon as it is answered. */
public final class Load {
    private final Loop loop;
    private long limit;
    private long sent;
    private long answered;
    private long highestSeq;

    public Load(Loop loop, List<Lane> lanes) {
        this(loop, lanes, Long.MAX_VALUE);
    }

    public Load(Loop loop, List<Lane> lanes, long calls) {
        this.loop = loop;
        limit = calls;
        for (Lane lane : lanes) {
            new Caller(lane).call();
        }
    }

    public long answered() {
        return answered;
    }

    public long highestSeq() {
        return highestSeq;
    }

    /** Sends no more, and waits for the calls in flight. */
    public void stop() {
        limit = sent;
        finish();
    }

    /** Waits for every call. */
    public void finish() {
        while (answered < limit) {
            long before = answered;
            loop.await("an answer", () -> answered > before);
        }
    }

    private final class Caller implements LongConsumer {
        private final Lane lane;

        Caller(Lane lane) {
            this.lane = lane;
        }

        void call() {
            if (sent < limit) {
                sent++;
                lane.call(this);
            }
        }

        @Override
        public void accept(long seq) {
            answered++;
            highestSeq = Math.max(highestSeq, seq);
            call();
        }
    }
}
