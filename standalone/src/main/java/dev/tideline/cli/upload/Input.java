package dev.tideline.cli.upload;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The events that an upload sends. */
public abstract sealed class Input permits CheckedInput, LiveInput {
    /** Waits for the next event. Null at the end. */
    abstract @Nullable NumberedEvent next() throws IOException;

    /** Whether {@link #next} would give an event or the end at once. */
    abstract boolean isReady();
}
