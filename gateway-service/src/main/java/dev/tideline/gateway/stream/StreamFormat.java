package dev.tideline.gateway.stream;

import dev.tideline.domain.event.EventId;
import dev.tideline.gateway.store.Scan;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a stream's events are framed on the wire. */
public interface StreamFormat {
    /** What writes saved events. Other streams are likely to want the same ones when they are {@code live}. */
    Scan.Sink writerTo(ByteBuf out, boolean live);

    /** A frame with no seq, such as typing or presence. Each call must return the same function. */
    Function<Event, byte[]> unsaved();

    /** A heartbeat or resync frame. {@code resumeAt} is where a reader that has it may resume, if anywhere. */
    default byte[] marker(Event event, @Nullable EventId resumeAt) {
        return unsaved().apply(event);
    }

    /** Whether a stream that has lost its position ends after saying so, rather than going on from the head. */
    default boolean endsAtResync() {
        return false;
    }
}
