package dev.tideline.cli.upload;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The events that an upload sends. */
public abstract sealed class Input permits CheckedInput, LiveInput {
    private final AtomicLong ownEvents = new AtomicLong();

    /** How many of Tideline's own events have been left out, as nobody may publish them. */
    public long ownEvents() {
        return ownEvents.get();
    }

    EventReader readerOf(InputStream json) throws IOException {
        return new EventReader(json, ownEvents::incrementAndGet);
    }

    /** Waits for the next event. Null at the end. */
    abstract @Nullable NumberedEvent next() throws IOException;

    /** Whether {@link #next} would give an event or the end at once. */
    abstract boolean isReady();
}
