package dev.tideline.gateway.stream;

import dev.tideline.domain.event.EventId;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;

/** The heartbeats and resyncs of one stream, and the resume point that each may name. */
final class Markers {
    private final Subscription subscription;
    private final StreamRules rules;
    private boolean heartbeatDue;
    private boolean caughtUp;
    private boolean resynced;

    Markers(Subscription subscription, StreamRules rules) {
        this.subscription = subscription;
        this.rules = rules;
    }

    void beat() {
        heartbeatDue = true;
    }

    /** Whether the reader has been told that its replay is over. */
    boolean hasCaughtUp() {
        return caughtUp;
    }

    boolean endTheStream() {
        return resynced && subscription.format().endsAtResync();
    }

    void writeDue(ByteBuf out, long cursor, boolean atHead) {
        boolean catchesUp = atHead && !caughtUp;
        if (catchesUp || heartbeatDue) {
            write(out, Event.newBuilder().setHeartbeat(true).setCaughtUp(catchesUp), cursor);
        }
        caughtUp |= atHead;
        heartbeatDue = false;
    }

    void writeResync(ByteBuf out, long head) {
        rules.resyncs.increment();
        resynced = true;
        write(out, Event.newBuilder().setResync(true), head);
    }

    private void write(ByteBuf out, Event.Builder event, long cursor) {
        StreamFormat format = subscription.format();
        boolean resumable = resynced ? !format.endsAtResync() : !subscription.lost();
        out.writeBytes(format.marker(
                event.setResumeSeq(cursor).setAtMs(rules.clock.millis()).build(),
                resumable ? new EventId(subscription.position().epoch(), cursor) : null));
    }
}
